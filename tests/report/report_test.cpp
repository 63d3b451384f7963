#include "src/report/report.h"

#include <gtest/gtest.h>

#include <random>

#include "src/report/positions.h"

namespace guard::report {
namespace {

Location find(const Source& source, std::string_view marked) {
  const auto begin = static_cast<uint32_t>(source.text().find(marked));
  return {&source, {begin, begin + static_cast<uint32_t>(marked.size())}};
}

std::string rendered(Format format, const Diagnostics& diagnostics, bool colour = false) {
  std::string out;
  write(format, {.diagnostics = diagnostics, .colour = colour}, [&](std::string_view text) { out += text; });
  return out;
}

std::string excerpt_at(const Location& location) {
  const std::string all = rendered(Format::Human, {{.rule = "r", .message = "m", .location = location}});
  const size_t start = all.find("|\n") + 2;
  return all.substr(start, all.size() - start - 1);
}

std::string excerpt(std::string text, std::string_view marked) {
  const Source source("f.kdl", std::move(text));
  return excerpt_at(find(source, marked));
}

TEST(Human, ShowsEveryPartOfAFinding) {
  const Source file("app.kdl", "one\n  SELECT ssn FROM t\n");
  const Source policy("policy.kdl", std::string(11, '\n') + "deny-column \"*.ssn\"\n");
  const Diagnostics findings = {{
      .rule = "denied-column",
      .message = "`t.ssn` is denied",
      .location = find(file, "ssn"),
      .label = "read here",
      .related = {{"denied here", find(policy, "\"*.ssn\"")}, {"a remark", {}}},
      .help = "remove it\nor not",
  }};
  EXPECT_EQ(rendered(Format::Human, findings), R"(error[denied-column]: `t.ssn` is denied
  --> app.kdl:2:10
   |
 2 |   SELECT ssn FROM t
   |          ^^^ read here
  ::: policy.kdl:12:13
   |
12 | deny-column "*.ssn"
   |             ------- denied here
   = note: a remark
   = help: remove it
   =       or not

)");
  EXPECT_EQ(rendered(Format::Short, findings), "app.kdl:2:10: error[denied-column]: `t.ssn` is denied\n");
  EXPECT_TRUE(rendered(Format::Human, findings, true).starts_with("\x1b[1;31merror"));
}

TEST(Human, PlacesCaretsByCells) {
  EXPECT_EQ(excerpt("注文 e\u0301 名前 x", "名前"), "1 | 注文 e\u0301 名前 x\n  |        ^^^^\n");
  EXPECT_EQ(excerpt("\ta\tb", "b"), "1 |     a    b\n  |          ^\n");
  EXPECT_EQ(excerpt("\xEF\xBB\xBFx y\r\n", "y"), "1 | x y\n  |   ^\n");
}

TEST(Human, EscapesWhatATerminalWouldObey) {
  EXPECT_EQ(excerpt("\x1b[2J \xE2\x80\xAE\xE2\x80\xAC \xFF z", "z"),
            "1 | \\u{1b}[2J \\u{202e}\\u{202c} \\xff z\n  |                                 ^\n");
}

TEST(Human, MarksTheEndOfAFile) {
  const Source source("f.kdl", "a {\n");
  EXPECT_EQ(excerpt_at({&source, {4, 4}}), "2 |\n  | ^\n");
  const Source empty("f.kdl", "");
  EXPECT_EQ(excerpt_at({&empty, {0, 0}}), "1 |\n  | ^\n");
}

TEST(Human, ShowsBothEndsOfALongSpan) {
  EXPECT_EQ(excerpt("x a\n  b\n c\n d\n\n  e y", "a\n  b\n c\n d\n\n  e"),
            "1 | x a\n  |   ^\n2 |   b\n  |   ^\n...\n5 |\n6 |   e y\n  |   ^\n");
}

TEST(Human, CropsALongLineAtWholeCharacters) {
  std::string filler;
  for (int i = 0; i < 500; ++i) filler += "€";
  EXPECT_EQ(excerpt(filler + "x" + filler, "x"),
            "1 | ..." + filler.substr(0, 42) + "x" + filler.substr(0, 39) + "...\n  | " + std::string(17, ' ') + "^\n");
  EXPECT_LT(excerpt(filler, filler).size(), 200U);
}

TEST(Human, CropsALineThatStartsInsideACharacter) {
  const std::string shown = excerpt(std::string(41, '\x86') + "x" + std::string(200, ' '), "x");
  EXPECT_EQ(shown.substr(0, 15), R"(1 | ...\x86\x86)");
}

TEST(Human, NeverShowsALiteral) {
  const std::string long_secret = std::string(300, 'x') + "hunter2";
  for (const std::string& text : std::vector<std::string>{
           R"(mark { value literal "hunter2" })",
           R"(mark { value literal hunter2 })",
           R"(mark { value literal "a\"hunter2" })",
           R"(mark { value literal ##"a"#hunter2"## })",
           R"(mark { value "literal" /* c */ "hunter2" })",
           R"(mark { value literal/* a /* b */ c */(dsn) "hunter2" })",
           R"(mark "a literal /*" { value literal "hunter2" })",
           "mark { value literal\\ // c\n \"hunter2\" }",
           R"(mark { value { env "A"; literal "hunter2" } })",
           R"(mark { value literal "hunter2)",
           R"(mark { value literal postgres://u:hunter2@h/db })",
           R"(mark { /- value literal "hunter2" })",
           R"(mark // value literal "hunter2")",
           R"(mark { value litteral "postgres://u:hunter2@h/db" })",
           "mark { value literal \"\"\"\n  hunter2\n  \"\"\" }",
           "mark { value literal \\\n \"hunter2\" }",
           "mark { value literal \"" + long_secret + "\" }",
       }) {
    const Source source("f.kdl", text);
    const Location whole{&source, {0, static_cast<uint32_t>(text.size())}};
    for (const Location& location : {find(source, "mark"), find(source, "nte"), whole}) {
      EXPECT_EQ(excerpt_at(location).find("er2"), std::string::npos) << text << "\n" << excerpt_at(location);
    }
  }
}

TEST(Github, KeepsTextFromBecomingACommand) {
  const Source source("a,b:c%.kdl", "ab\ncd");
  EXPECT_EQ(rendered(Format::Github, {{.rule = "r", .message = "50%0A\n::stop", .location = find(source, "b")}}),
            "::error file=a%2Cb%3Ac%25.kdl,line=1,endLine=1,col=2,endColumn=3,title=r::50%250A\\n::stop\n");
}

TEST(Github, GivesNoColumnsForSeveralLines) {
  const Source source("f", "ab\ncd");
  EXPECT_EQ(rendered(Format::Github, {{Severity::Warning, "r", "m", find(source, "b\nc")}}),
            "::warning file=f,line=1,endLine=2,title=r::m\n");
}

TEST(Positions, AgreeWithCountingFromTheStart) {
  constexpr std::array<std::string_view, 4> characters = {"a", "é", "注", "😀"};
  std::mt19937 random(1);
  std::string text;
  std::vector<std::pair<uint32_t, Position>> expected;
  for (Position at; expected.size() < 20000;) {
    expected.emplace_back(text.size(), at);
    const bool line_break = random() % 2000 == 0;
    text += line_break ? "\r\n" : characters.at(random() % characters.size());
    at = line_break ? Position{at.line + 1, 1} : Position{at.line, at.column + 1};
  }
  const Source source("f", text);
  Positions positions;
  std::ranges::shuffle(expected, random);
  for (const auto& [offset, position] : expected) {
    const Position found = positions.at(source, offset);
    ASSERT_EQ(std::pair(found.line, found.column), std::pair(position.line, position.column));
  }
}

TEST(Summary, CountsWhatWasFoundAndChecked) {
  EXPECT_EQ(summary({}, {.files = 1, .tools = 2}), "ok: no errors (2 tools in 1 file)");
  EXPECT_EQ(
      summary({{}, {.severity = Severity::Warning, .fix = Fix{.safe = true}}}, {.files = 2, .tools = 1, .fixed = 3}),
      "refused: 1 error, 1 warning (1 tool in 2 files); 3 fixed; 1 fixable with --fix");
}

}  // namespace
}  // namespace guard::report
