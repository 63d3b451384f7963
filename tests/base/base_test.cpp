#include <gtest/gtest.h>

#include <atomic>
#include <filesystem>
#include <stdexcept>

#include "src/base/atomic_write.h"
#include "src/base/embedded_text.h"
#include "src/base/files.h"
#include "src/base/json_string.h"
#include "src/base/parallel.h"
#include "src/base/text.h"

namespace guard {
namespace {

namespace fs = std::filesystem;

TEST(Source, LinesEndAtEveryKindOfBreak) {
  const Source source("a.kdl", "\xEF\xBB\xBFone\r\ntwo\rthree\n\nlast");
  std::vector<std::string_view> lines;
  lines.reserve(source.line_count());
  for (uint32_t line = 0; line < source.line_count(); ++line)
    lines.push_back(Location{&source, source.line_span(line)}.text());
  EXPECT_EQ(lines, (std::vector<std::string_view>{"one", "two", "three", "", "last"}));
  EXPECT_EQ(source.line_of(0), 0);
  EXPECT_EQ(source.line_of(7), 0);
  EXPECT_EQ(source.line_of(8), 1);
  EXPECT_EQ(source.line_of(source.text().size()), 4);
}

TEST(EmbeddedText, MapsThroughEscapes) {
  const Source source("a.kdl", R"("a \"b\" c")");
  const EmbeddedText text{R"(a "b" c)",
                          {&source, {1, 10}},
                          {{0, {1, 3}}, {2, {3, 5}, false}, {3, {5, 6}}, {4, {6, 8}, false}, {5, {8, 10}}}};
  EXPECT_EQ(text.locate({2, 5}).text(), R"(\"b\")");
  EXPECT_EQ(text.locate({6, 7}).text(), "c");
  EXPECT_EQ(text.locate({7, 7}).span, (Span{10, 10}));
}

TEST(Text, FoldsWhatAnEngineCouldTakeForOneName) {
  for (const char* spelling : {"Internal", "İnternal", "ınternal", "intérnal", "ｉnternal"}) {
    EXPECT_EQ(fold_name(spelling), "internal") << spelling;
  }
}

TEST(Text, MatchesWildcards) {
  EXPECT_TRUE(matches_wildcard("st_*", "st_area"));
  EXPECT_TRUE(matches_wildcard("*a*b", "aab"));
  EXPECT_FALSE(matches_wildcard("ab*ba", "aba"));
  EXPECT_FALSE(matches_wildcard("st_", "st_area"));
}

TEST(Text, SuggestsOnlyNearWords) {
  const std::vector<std::string_view> words = {"orders", "users"};
  EXPECT_EQ(closest_word("ordres", words), "orders");
  EXPECT_EQ(closest_word("tickets", words), "");
  for (const char* slip : {"USRS", "suers", "userss", "xsers", "sers"}) EXPECT_EQ(closest_word(slip, words), "users");
  EXPECT_EQ(closest_word("ab_cd_", std::vector<std::string_view>{"ba_dc_", "ab_c9_x"}), "ba_dc_");
}

TEST(Text, JsonReplacesEachBadByteOfALongText) {
  constexpr size_t bytes = size_t{4} << 20;
  EXPECT_EQ(json_string(std::string(bytes, '\xFF')).size(), 2 + bytes * std::string_view("\uFFFD").size());
}

TEST(Text, FindsInvalidUtf8) {
  EXPECT_EQ(find_invalid_utf8("größe"), std::string_view::npos);
  EXPECT_EQ(find_invalid_utf8("gr\xF6\xDF"), 2);
  EXPECT_EQ(find_invalid_utf8(std::string(1023, 'a') + "ö\xF6"), 1025);
}

TEST(Parallel, NestedLoopsVisitEachIndexOnce) {
  constexpr size_t side = 100;
  std::vector<std::atomic<int>> visits(side * side);
  parallel_for(side, 3, [&](size_t i) { parallel_for(side, 7, [&](size_t j) { ++visits[i * side + j]; }); });
  EXPECT_TRUE(std::ranges::all_of(visits, [](const auto& count) { return count == 1; }));
}

TEST(Parallel, AFailureReachesTheCaller) {
  const auto fail_once = [](size_t i) {
    if (i == 777) throw std::runtime_error("failed");
  };
  EXPECT_THROW(run_on_deep_stack([&] { parallel_for(1000, 1, fail_once); }), std::runtime_error);
}

class InFolder : public testing::Test {
 protected:
  void SetUp() override { fs::create_directories(folder); }
  void TearDown() override { fs::remove_all(folder); }

  const fs::path folder = fs::path(testing::TempDir()) / ("guard-base-" + std::to_string(getpid()));
};

TEST_F(InFolder, AtomicWriteKeepsLinksAndPermissions) {
  ASSERT_TRUE(write_file_atomically(folder / "file", "old"));
  fs::permissions(folder / "file", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("file", folder / "link");
  ASSERT_TRUE(write_file_atomically(folder / "link", "new"));
  EXPECT_EQ(read_file(folder / "file"), "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(fs::status(folder / "file").permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 2);
}

TEST_F(InFolder, ReadingStopsAtTheLimit) {
  ASSERT_TRUE(write_file_atomically(folder / "file", "12345"));
  EXPECT_TRUE(read_file(folder / "file", 5));
  EXPECT_FALSE(read_file(folder / "file", 4));
  EXPECT_FALSE(read_file("/dev/zero", 4096));
}

TEST_F(InFolder, AnOverlayHidesTheDisk) {
  ASSERT_TRUE(write_file_atomically(folder / "file", "saved"));
  Files files;
  files.overlay(folder / "file", "typed");
  EXPECT_EQ(files.read(folder / "." / "file").value()->text(), "typed");
}

}  // namespace
}  // namespace guard
