// Each file in testdata/language is a guardfile whose `//~ RULE...` comments list the findings on their line.

#include <gtest/gtest.h>

#include <filesystem>
#include <random>
#include <set>
#include <sstream>

#include "grammar/guardfile/reader.h"

namespace guard::guardfile {
namespace {

using Findings = std::multiset<std::string>;

std::vector<std::string> case_paths() {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::directory_iterator("testdata/language")) {
    if (entry.is_regular_file()) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

Findings expected_in(const Source& source) {
  Findings findings;
  for (uint32_t line = 0; line < source.line_count(); ++line) {
    const std::string_view text = Location{&source, source.line_span(line)}.text();
    if (text.find("//~") == std::string_view::npos) continue;
    std::istringstream rules{std::string(text.substr(text.find("//~") + 3))};
    for (std::string rule; rules >> rule;) findings.insert(std::to_string(line + 1) + " " + rule);
  }
  return findings;
}

// Also checks that whatever a finding points at lies inside its file.
Findings found_in(const std::string& path, std::string text) {
  Files files;
  Diagnostics diagnostics;
  const Source& source = files.overlay(path, std::move(text));
  const Reading reading = read(source, Found::Named, files, diagnostics);
  const auto is_inside = [](Location at) {
    return at && at.span.begin <= at.span.end && at.span.end <= at.source->text().size();
  };
  Findings findings;
  for (const Diagnostic& found : diagnostics) {
    EXPECT_TRUE(is_inside(found.location)) << found.message << " in\n" << source.text();
    for (const Related& related : found.related) EXPECT_TRUE(is_inside(related.location)) << found.message;
    if (!found.location) continue;
    const std::string line =
        found.location.source == &source ? std::to_string(source.line_of(found.location.span.begin) + 1) : "base";
    findings.insert(line + " " + std::string(found.rule));
  }
  for (const SqlGrant& grant : reading.guardfile.grants) EXPECT_TRUE(is_inside(grant.statement.location));
  uint32_t end = 0;
  for (const Span secret : secret_spans(source)) {
    EXPECT_TRUE(end <= secret.begin && is_inside({&source, secret}));
    end = secret.end;
  }
  return findings;
}

Findings without(const Findings& all, const Findings& some) {
  Findings rest;
  std::ranges::set_difference(all, some, std::inserter(rest, rest.end()));
  return rest;
}

TEST(Cases, GiveTheFindingsThatTheyList) {
  ASSERT_FALSE(case_paths().empty());
  for (const std::string& path : case_paths()) {
    const Source source(path, *read_file(path));
    const Findings found = found_in(path, std::string(source.text()));
    EXPECT_EQ(without(expected_in(source), found), Findings{}) << "missing in " << path;
    EXPECT_EQ(without(found, expected_in(source)), Findings{}) << "unexpected in " << path;
  }
}

TEST(Cases, GiveTheSameWhenSavedOnWindows) {
  for (const std::string& path : case_paths()) {
    const std::string text = *read_file(path);
    std::string windows = "\uFEFF";
    for (const char c : text.substr(0, text.size() - 1)) windows += c == '\n' ? "\r\n" : std::string(1, c);
    EXPECT_EQ(found_in(path, windows), found_in(path, text)) << path;
  }
}

TEST(Cases, KeepTheirFindingsInsideTheFileWhenDamaged) {
  const std::vector<std::string> insertions = {"",  "",   "",      " 5 ", " #null ", " \"\" ", "\"",      "{",
                                               "}", "\n", " x=1 ", "/-",  " {} ",    "\\",     "\"\"\"\n"};
  std::mt19937 random(1);
  for (const std::string& path : case_paths()) {
    for (int round = 0; round < 150; ++round) {
      std::string text = *read_file(path);
      for (int edit = 0; edit < 4 && !text.empty(); ++edit) {
        const size_t at = random() % text.size();
        const size_t begin = round % 2 == 0 ? at : std::min(text.find(' ', at), text.size());
        const size_t size = round % 2 == 0 ? random() % 8 : text.find_first_of(" \n", begin + 1) - begin;
        text.replace(begin, size, insertions[random() % insertions.size()]);
      }
      found_in(path, text);
    }
  }
}

}  // namespace
}  // namespace guard::guardfile
