#include "src/runtime/scrubber.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <random>

#include "src/base/text.h"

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
           {R"({"a": "{\"ssn\": \"\ud800\"}"})", R"({"a": "{}"})"},
           {R"({"\ssn": 1, "\d": 2})", R"({"\d": 2})"},
           {R"({"a": NaN, "ssn": "cut sho)", R"({"a": NaN)"},
           {R"([note] the "ssn" is kept apart)", R"([note] the "ssn" is kept apart)"},
           {R"("C:\dir" he said)", R"("C:\dir" he said)"},
           {std::string(100000, '[') + R"({"ssn":1})", std::string(100000, '[') + "{}"},
       }) {
    EXPECT_EQ(denying().text(given).value_or(given), wanted);
  }
  EXPECT_EQ(denying().bytes(R"({"ssn": 1})"), "{}");
}

TEST(Scrubber, FindsJsonInsideOtherText) {
  for (const auto& [given, wanted] : Cases{
           {R"x((1,"{""a"": 1, ""ssn"": ""x\\"" y""}",b))x", R"x((1,"{""a"": 1}",b))x"},
           {R"(sent {"ssn": "x\", y", "a": 1})", R"(sent {"a": 1})"},
           {R"(E'{"ssn": "x\\"y, z", "a": 1}')", R"(E'{"a": 1}')"},
           {"X'7B2273736E223A317D'", "X'7b7d'"},
           {R"x((1,"{""\\u0073sn"": 1, ""secret_a"": [2, 3], ""b"": 4}"))x", R"x((1,"{""b"": 4}"))x"},
           {R"(a 5" disk: {"ssn": 1} and {"ssn": 2})", R"(a 5" disk: {} and {})"},
           {R"({"a": 1} 5" {"ssn": 1})", R"({"a": 1} 5" {})"},
           {R"(sent "{\n\t\"ssn\": 1,\n\t\"a\": 2}")", R"(sent "{\n\t\"a\": 2}")"},
           {R"(sent {"a": "{\"ssn\": \"\ud800\"}"})", R"(sent {"a": "{}"})"},
           {R"(sent "{\"a\": 2,\n\t\"ssn\": 1\n}")", R"(sent "{\"a\": 2}")"},
           {R"({"a": "cut {\"ssn\": 12", "b": 1})", R"({"a": "cut {", "b": 1})"},
           {R"x((1,"\\x7b2273736e223a317d","\\x7b00ff",\x,\x7))x", R"x((1,"\\x7b7d","\\x7b00ff",\x,\x7))x"},
           // Where the quoting is not understood, the rest goes.
           {R"(see {\u0022ssn\u0022:\u0022x\u005C\u0022, y\u0022})", "see {"},
           {R"(E'{"a": 1, "ssn": "x\\", y"}')", R"(E'{"a": 1)"},
           {R"({"a": 1, "ssn": "x\\", y"})", R"({"a": 1)"},
           {R"(as "{""ssn"": [""x\\"", ""], y""]}")", R"(as "{)"},
           {R"(<x a="{&quot;ssn&quot;: 1}"/>)", "[redacted]"},
           {"{&amp;#34;s&#x73;n&amp;#34;: 1}", "[redacted]"},
           {"<x>{&#x0d;\n\"ssn\": 1}</x>", "[redacted]"},
           {R"(the "ssn": a number, "ssn" again)", R"(the "ssn": a number, "ssn" again)"},
           {R"x((ssn,"ssn",":"))x", R"x((ssn,"ssn",":"))x"},
           {R"(cut": 1, "ssn": 2, "secret_a": true, "b": 3})", R"(cut": 1, "b": 3})"},
           {R"(sent {"a": 1, "ssn": x123})", R"(sent {"a": 1})"},
       }) {
    EXPECT_EQ(denying().text(given).value_or(given), wanted);
  }
  EXPECT_EQ(denying().bytes(R"(sent {"ssn": 1})"), "sent {}");
  EXPECT_EQ(denying().bytes("{\"ssn\": 1, \"a\": \"\xE9\"}"), "{\"a\": \"\xE9\"}");
}

TEST(Scrubber, FindsKeysWhoseLettersALayerHasEscaped) {
  const std::string denied = fold_name("contraseña");
  EXPECT_EQ(Scrubber({denied}, {}).text(R"(sent "{\"contrase\u00f1a\": 1}")"), R"(sent "{}")");
}

TEST(Scrubber, LeavesOrdinaryTextAlone) {
  for (const char* text : {
           R"([error] "C:\dir": not found, giving up)",
           R"([warn] "C:\dir\" is missing)",
           "[mail] \"one line\nand a \\\"quoted\\\" one\": the end",
           R"(Fields: "name": in full, "ssn": nine digits. Ask before you add more.)",
           R"(printf("\x22\x41\"%d\n", {1, \u0022}))",
           R"(<a title="{&quot;a&quot;: 1}">&quot;ssn&quot; &amp; &#;&#x110000;&</a>)",
           R"(a,"b ""c"": d",{"",""},"\\")",
       }) {
    EXPECT_EQ(denying().text(text), std::nullopt) << text;
    EXPECT_EQ(Scrubber({}, {Redaction::Email}).text(text), std::nullopt) << text;
  }
}

using Words = std::vector<std::string>;
// The first three are denied.
const Words plain_words = {"ssn", "Ssn", "secret_", "a", "b\"", "\\n", ",", "}", "é"};
const Words words_of_unclear_end = {"ssn", "Ssn", "secret_", "a", "b\"", "\\", ",", "}", "\", c", "\\\"]", "], d"};

// Gives a document, and the same without its denied keys.
std::pair<nlohmann::json, nlohmann::json> random_document(std::mt19937& random, const Words& words, int depth) {
  const auto word = [&] { return random() % words.size(); };
  const auto shape = depth == 0 ? 0 : random() % 3;
  if (shape == 0) return [](const nlohmann::json& leaf) { return std::pair(leaf, leaf); }(words[word()]);
  nlohmann::json whole = shape == 1 ? nlohmann::json::array() : nlohmann::json::object();
  nlohmann::json kept = whole;
  for (auto count = random() % 4; count > 0; --count) {
    const auto [child, kept_child] = random_document(random, words, depth - 1);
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
    const auto [whole, kept] = random_document(random, round % 5 == 0 ? plain_words : words_of_unclear_end, 4);
    const std::string text = whole.dump(round % 2 == 0 ? -1 : 1, ' ', round % 3 == 0);
    ASSERT_EQ(nlohmann::json::parse(denying().json(text).value_or(text)), kept) << text;
  }
}

// As PostgreSQL prints a row, or an array, that holds `text`.
std::string printed_within(bool row, std::string_view text) {
  std::string printed = row ? "(1,\"" : "{a,\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') printed += row ? c : '\\';
    printed += c;
  }
  return printed + (row ? "\")" : "\"}");
}

// As .NET writes an object that holds `text`.
std::string with_coded_quotes(std::string_view text) {
  std::string written = R"({"a":")";
  for (const char c : text) written += c == '"' ? R"(\u0022)" : std::string(c == '\\' ? 2 : 1, c);
  return written + "\"}";
}

TEST(Scrubber, FindsJsonWhoseQuotesAreCodes) {
  std::mt19937 random(3);
  for (int round = 0; round < 2000; ++round) {
    const auto [whole, kept] = random_document(random, plain_words, 4);
    std::string given = whole.dump();
    std::string wanted = kept.dump();
    for (auto layers = 1 + random() % 4; layers > 0; --layers) {
      const auto layer = random() % 4;
      for (std::string* text : {&given, &wanted}) {
        *text = layer < 2 ? printed_within(layer == 0, *text) : with_coded_quotes(*text);
      }
    }
    ASSERT_EQ(denying().text("see " + given).value_or("see " + given), "see " + wanted) << given;
  }
}

TEST(Scrubber, AgreesThroughAnyNestingOfRowsAndArrays) {
  std::mt19937 random(2);
  for (int round = 0; round < 2000; ++round) {
    const auto [whole, kept] = random_document(random, plain_words, 4);
    std::string given = whole.dump();
    std::string wanted = kept.dump();
    for (auto layers = random() % 5; layers > 0; --layers) {
      const bool row = random() % 2 == 0;
      given = printed_within(row, given);
      wanted = printed_within(row, wanted);
    }
    ASSERT_EQ(denying().text(given).value_or(given), wanted) << given;
    ASSERT_EQ(denying().text("see " + given).value_or("see " + given), "see " + wanted) << given;
  }
}

// As an SQL literal or a quoted name holds `text`: with only `doubled` written twice.
std::string doubling(char doubled, std::string_view text) {
  std::string written = "as '";
  for (const char c : text) written.append(c == doubled ? 2 : 1, c);
  return written + "'";
}

TEST(Scrubber, GivesTheCleanTextOrItsStartThroughAnyQuoting) {
  std::mt19937 random(4);
  for (int round = 0; round < 5000; ++round) {
    const auto [whole, kept] = random_document(random, words_of_unclear_end, 4);
    std::string given = whole.dump();
    std::string wanted = kept.dump();
    for (auto layers = 1 + random() % 3; layers > 0; --layers) {
      const auto layer = random() % 4;
      for (std::string* text : {&given, &wanted}) {
        *text = layer < 2 ? printed_within(layer == 0, *text) : doubling(layer == 2 ? '\\' : '"', *text);
      }
    }
    const std::string scrubbed = denying().text("see " + given).value_or("see " + given);
    ASSERT_TRUE(("see " + wanted).starts_with(scrubbed)) << given << '\n' << scrubbed;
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
