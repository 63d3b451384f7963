#include "src/runtime/scrubber.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <random>

namespace guard {
namespace {

using manifest::Redaction;
using Cases = std::initializer_list<std::pair<std::string, std::string>>;

const Scrubber& denying() {
  static const Scrubber scrubber({"ssn", "secret_*"}, {});
  return scrubber;
}

TEST(Scrubber, RemovesDeniedKeysAndNothingElse) {
  for (const auto& [given, wanted] : Cases{
           {R"({"ssn": 1})", "{}"},
           {R"({"a": 1e999, "SSN": [1, {"b": "}"}]})", R"({"a": 1e999})"},
           {R"([{"ssn":1,"secret_x":2, "a":"ssn"}])", R"([{"a":"ssn"}])"},
           {R"({"\u0073sn" : 1, "a": "\ud800"})", R"({"a": "\ud800"})"},
           {R"({"a": "{\"ssn\": 1}"})", R"({"a": "{}"})"},
           {R"("{\"ssn\": 1}")", R"("{}")"},
           {R"({"a": "{\"ssn\": \"\ud800\"}"})", R"({"a": "[redacted]"})"},
           {R"({"a": NaN, "ssn": "cut sho)", R"({"a": NaN)"},
           {R"([note] the "ssn" is kept apart)", R"([note] the "ssn" is kept apart)"},
           {R"("C:\dir" he said)", R"("C:\dir" he said)"},
           {std::string(100000, '[') + R"({"ssn":1})", std::string(100000, '[') + "{}"},
       }) {
    EXPECT_EQ(denying().text(given).value_or(given), wanted);
  }
  EXPECT_EQ(denying().bytes(R"({"ssn": 1})"), "{}");
}

// Gives a document, and the same without its denied keys.
std::pair<nlohmann::json, nlohmann::json> random_document(std::mt19937& random, int depth) {
  const std::vector<std::string> words = {"ssn", "Ssn", "secret_", "a", "b\"", "\\", ",", "}", "é"};
  const auto word = [&] { return random() % words.size(); };
  const auto shape = depth == 0 ? 0 : random() % 3;
  if (shape == 0) return [](const nlohmann::json& leaf) { return std::pair(leaf, leaf); }(words[word()]);
  nlohmann::json whole = shape == 1 ? nlohmann::json::array() : nlohmann::json::object();
  nlohmann::json kept = whole;
  for (auto count = random() % 4; count > 0; --count) {
    const auto [child, kept_child] = random_document(random, depth - 1);
    if (const size_t key = word(); shape == 1) {
      whole.push_back(child);
      kept.push_back(kept_child);
    } else {
      whole[words[key]] = child;
      if (key > 2) kept[words[key]] = kept_child;
    }
  }
  return {whole, kept};
}

TEST(Scrubber, AgreesWithRemovalFromAParsedDocument) {
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    const auto [whole, kept] = random_document(random, 4);
    const std::string text = whole.dump(round % 2 == 0 ? -1 : 1, ' ', round % 3 == 0);
    ASSERT_EQ(nlohmann::json::parse(denying().json(text).value_or(text)), kept) << text;
  }
}

TEST(Scrubber, MasksPatternsAndSparesLookalikes) {
  const Scrubber scrubber({}, {Redaction::Email, Redaction::Card, Redaction::Ssn, Redaction::Phone});
  for (const char* secret :
       {"a.b+c@mail.example.org", "zoë@café.example", "4111111111111111", "4111-1111-1111-1111", "3782 822463 10005",
        "078-05-1120", "(415) 555-2671", "415.555.2671", "+14155552671", "+1 (415) 555-2671", "020 7946 0958"}) {
    EXPECT_EQ(scrubber.text(std::string("see <") + secret + ">, or " + secret + "."),
              "see <[redacted]>, or [redacted].");
  }
  for (const char* bare : {"078051120", "4155552671", "14155552671"}) {
    EXPECT_EQ(scrubber.text(bare), "[redacted]");
    EXPECT_EQ(scrubber.text(std::string("order ") + bare), std::nullopt);
  }
  EXPECT_EQ(scrubber.text("12 4111 1111 1111 1111 09"), "12 [redacted] 09");
  EXPECT_EQ(scrubber.text(R"({"to":"a\u0040b.example","n":1})"), R"({"to":"[redacted]","n":1})");
  for (const char* harmless :
       {"4111111111111112", "2024-01-02 03:04:05", "01-02-2024 10:30", "1700000000000", "1700000000", "@ada", "a@b",
        "192.168.100.200", "41111111-1111-1111-8111-111111111111", "1234.50"}) {
    EXPECT_EQ(scrubber.text(harmless), std::nullopt) << harmless;
  }
}

}  // namespace
}  // namespace guard
