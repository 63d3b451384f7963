#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "grammar/kdl/numbers.h"
#include "grammar/kdl/parser.h"
#include "grammar/kdl/quoting.h"

namespace guard::kdl {
namespace {

struct Parsed {
  explicit Parsed(std::string text) : source("test.kdl", std::move(text)), document(parse(source, diagnostics)) {}

  Value first_value() const { return (*document.root().children().begin()).argument(0); }

  Source source;
  Diagnostics diagnostics;
  Document document;
};

std::string dump(Node parent) {
  std::string text;
  for (const Node node : parent.children()) {
    text.append(text.empty() ? "" : ";").append(node.name());
    for (const auto& [key, value] : node.entries()) {
      text += fmt::format(" {}{}{}", key.text, key ? "=" : "",
                          value.is_string() ? quote(value.text) : std::string(value.text));
    }
    if (node.has_block()) text += "{" + dump(node) + "}";
  }
  return text;
}

// Each finding as its line and the text that it marks.
std::string marked(const Parsed& parsed) {
  std::string text;
  for (const Diagnostic& found : parsed.diagnostics) {
    text += fmt::format("{}{}:{}", text.empty() ? "" : " ", parsed.source.line_of(found.location.span.begin) + 1,
                        found.location.text());
  }
  return text;
}

using Pairs = std::initializer_list<std::pair<const char*, const char*>>;

TEST(Kdl, ReadsVersionTwo) {
  for (const auto& [text, meaning] : Pairs{
           {"", ""},
           {"a b \"c\" 1 -2.5e3 #true #null k = v", R"(a "b" "c" 1 -2.5e3 #true #null k="v")"},
           {"a{b;c{d}};e {}", "a{b;c{d}};e{}"},
           {"\uFEFFa\r\n\tb\u00A0\u00E9\u2028c", "a;b \"\u00E9\";c"},
           {"a /* x /* y */ */ 1 \\ // more\n 2 // end", "a 1 2"},
           {"/- a { b }\nc /-1 2 /- k=v /-{ d } { e } /-{ f }", "c 2{e}"},
           {"(t)a (u)1 k=( v )x", R"(a 1 k="x")"},
           {R"(a "\s\t\"\u{e9}\   z" ##"\n"#"##)", "a \" \\t\\\"\u00E9z\" \"\\\\n\\\"#\""},
           {"a \"\"\"\r\n    x\r\n \r\n      y\\\r\n   z\\n\r\n    \"\"\"", R"(a "x\n\n  yz\n")"},
           {"a #\"\"\"\n\t\\n\"\"\"\n\t\"\"\"#", R"(a "\\n\"\"\"")"},
           {"a \"\"\"\n\"\"\" \"\"", R"(a "" "")"},
           {"a - +.x <b>,", R"(a "-" "+.x" "<b>,")"},
           {"a required=true raw=false \"keyed=true\"", R"(a required=true raw=false "keyed=true")"},
       }) {
    const Parsed parsed(text);
    EXPECT_EQ(marked(parsed), "") << text;
    EXPECT_EQ(dump(parsed.document.root()), meaning) << text;
  }
}

TEST(Kdl, FallsBackToVersionOneWithAWarning) {
  for (const auto& [text, meaning] : Pairs{
           {"a true k=null", "a true k=null"},
           {R"(a r"\d" r#"x"y"# "\/")", R"(a "\\d" "x\"y" "/")"},
           {"a#b \"x\r\n y\"", R"(a#b "x\n y")"},
       }) {
    const Parsed parsed(text);
    ASSERT_EQ(parsed.diagnostics.size(), 1U) << text;
    EXPECT_EQ(parsed.diagnostics[0].rule, version_one_rule);
    EXPECT_EQ(parsed.diagnostics[0].severity, Severity::Warning);
    EXPECT_EQ(dump(parsed.document.root()), meaning);
  }
}

TEST(Kdl, ReportsEachFaultOnceAtItsPlace) {
  for (const auto& [text, places] : Pairs{
           {"a b true\nc 5s\nd \"\\q\"\ne #ture", "1:true 2:5s 3:\\q 4:#ture"},
           {"a b required = true", "1:true"},
           {"a b r\"x\"", "1:r\""},
           {"a \"open\nb \"x\"", "1:\""},
           {"a b \"two\n lines\"\nc", "1:\""},
           {"a \"SELECT \"x\" FROM \"t\"\"", "1:x"},
           {"database pgx/v5 { x }", "1:/"},
           {"# not a comment\na b", "1:#"},
           {"a k=\nb", "1:"},
           {"a \"\"\"\n  x\n y\n  \"\"\"", "3: y"},
           {"a \"\"\"x\"\"\"", "1:\"\"\""},
           {"a \"\\u{D800}\"", "1:\\u{D800}"},
           {"a b \"\u202E\"", "1:\u202E"},
           {"a {\n  b {\n    c\n  d\n}\n", "2:{"},
           {"a {\n  b {\n  }\n  }\n  c\n}\n", "4:}"},
           {"a {\n  /* b\n}", "2:/*"},
           {"a {} b", "1:b"},
           {"a\n{ b }", "2:{"},
           {"a /-", "1:/-"},
           {"1 a", "1:1"},
       }) {
    const Parsed parsed(text);
    EXPECT_TRUE(has_errors(parsed.diagnostics)) << text;
    EXPECT_EQ(marked(parsed), places) << text;
  }
}

TEST(Kdl, KeepsAHalfWrittenTree) {
  EXPECT_EQ(dump(Parsed("a {\n  b {\n    c \"SELECT i\n  d x\n}\ne").document.root()), R"(a{b{c "SELECT i"};d "x"};e)");
}

TEST(Kdl, NamesAWrongEncoding) {
  using namespace std::string_literals;
  for (const auto& [text, cause] : {std::pair{"\xFF\xFE"
                                              "a\0"s,
                                              "UTF-16"},
                                    {"a\0b\0c\0"s, "UTF-16"},
                                    {"a \"caf\xE9\""s, "0xE9"}}) {
    const Parsed parsed(text);
    ASSERT_EQ(parsed.diagnostics.size(), 1U);
    EXPECT_NE(parsed.diagnostics[0].message.find(cause), std::string::npos) << parsed.diagnostics[0].message;
  }
}

TEST(Kdl, RefusesEndlessInputWithFewErrors) {
  for (const std::string_view unit : {"a{", "{", "/*", "}", "#\"\n", "(", "/-", "\\x"}) {
    std::string text;
    while (text.size() < 100000) text += unit;
    const Parsed parsed(text + " x");
    EXPECT_TRUE(has_errors(parsed.diagnostics)) << unit;
    EXPECT_LE(parsed.diagnostics.size(), 101U);
  }
}

TEST(Kdl, ConvertsNumbers) {
  EXPECT_EQ(to_integer(Parsed("a -0x7f_ff").first_value()), -0x7FFF);
  EXPECT_EQ(to_integer(Parsed("a +0b101").first_value()), 5);
  EXPECT_EQ(to_integer(Parsed("a 9223372036854775808").first_value()), std::nullopt);
  EXPECT_EQ(to_double(Parsed("a 1_0.5e+1").first_value()), 105.0);
  EXPECT_EQ(to_double(Parsed("a #inf").first_value()), std::nullopt);
  EXPECT_EQ(to_double(Parsed("a 1e999").first_value()), std::nullopt);
  EXPECT_TRUE(is_exact_as_double(Parsed("a 0.1250").first_value()));
  EXPECT_FALSE(is_exact_as_double(Parsed("a 0.1").first_value()));
}

TEST(Kdl, LocatesDecodedTextInTheFile) {
  const Parsed parsed("a \"\"\"\r\n    \r\n      SELECT \\\"\u00E9\\\",\r\n    \\u{78}y\r\n    \"\"\"");
  const EmbeddedText text = parsed.document.embedded(parsed.first_value());
  ASSERT_EQ(text.text, "SELECT \"\u00E9\",\nxy");
  EXPECT_EQ(text.locate({0, 6}).text(), "SELECT");
  EXPECT_EQ(text.locate({7, 11}).text(), "\\\"\u00E9\\\"");
  EXPECT_EQ(text.locate({13, 15}).text(), "\\u{78}y");

  const Parsed plain("a \"  SELECT 1 \"");
  EXPECT_EQ(plain.document.embedded(plain.first_value()).locate({7, 8}).text(), "1");
}

TEST(Kdl, QuotingAnyTextReadsBackAsThatText) {
  const std::vector<std::string> pieces = {"a",  " ", "\"",     "\\",     "\n",         "\r",
                                           "\v", "#", "\u2028", "\u202E", "\U0001F600", {'\0'}};
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string content;
    for (size_t size = random() % 8; size > 0; --size) content += pieces[random() % pieces.size()];
    const Parsed parsed("a " + quote(content));
    ASSERT_EQ(marked(parsed), "");
    ASSERT_EQ(parsed.first_value().text, content);
  }
}

}  // namespace
}  // namespace guard::kdl
