#include <gtest/gtest.h>

#include <string>

#include "grammar/sql/mysql/mysql.h"
#include "grammar/sql/sqlite/sqlite.h"

namespace guard::sql {
namespace {

// Each statement's lexemes, then "+" where a body goes on and "|" elsewhere.
std::string statements(Dialect dialect, std::string_view text) {
  Arena arena;
  const auto script = mysql::open_script(dialect, text, arena);
  std::string all;
  while (script->next_statement()) {
    while (!script->at_end()) all += std::string(script->advance().text) + ' ';
    all += script->ends_inside_body() ? '+' : '|';
  }
  EXPECT_TRUE(script->faults().empty());
  return all;
}

TEST(Script, ObeysDelimiters) {
  EXPECT_EQ(statements(Dialect::Mysql,
                       "\xEF\xBB\xBF"
                       "DELIMITER $$\r\nBEGIN a; END$$\r\ndelimiter ;\r\nb; c"),
            "BEGIN a +END |b |c |");
  EXPECT_EQ(statements(Dialect::Mysql, "DELIMITER ;;\na ';;';;b;"), "a ;; |b +|");
}

TEST(Script, ReadsTheCommentsThatItsServerWouldRun) {
  constexpr std::string_view text = "/*!50001 a */ /*!80016 b*/ /*M!100100 c */ /*! d */ /*M!999999\\- e */ /*+ f */";
  EXPECT_EQ(statements(Dialect::Mysql, text), "a b d |");
  EXPECT_EQ(statements(Dialect::Mariadb, text), "a c d |");
  EXPECT_EQ(statements(Dialect::Mysql, R"('it\'s')"), "it's |");
}

TEST(Script, NoticesADumpMadeUnderAnsiQuotes) {
  EXPECT_EQ(statements(Dialect::Mysql, R"("a\n"; DROP TABLE "b\"; "c\n")"), "a\n |DROP TABLE b\\ |c\\n |");
}

TEST(Script, ParsesAtTheCursorWithSpansIntoTheWholeText) {
  Arena arena;
  const auto script = mysql::open_script(Dialect::Mysql, "a; INT(11) UNSIGNED -1 NOT NULL; SELECT NEW.b INTO n", arena);
  script->next_statement();
  EXPECT_THROW(script->query(), descent::SyntaxError);
  script->next_statement();
  EXPECT_EQ(script->type_name().path.back().text, "int");
  EXPECT_EQ(script->operand()->span, (Span{20, 22}));
  EXPECT_TRUE(script->accept("not", "null"));
  script->next_statement();
  EXPECT_FALSE(script->query_or_write()->into.has_value());
  EXPECT_FALSE(script->next_statement());
}

TEST(Script, TakesRaiseOnlyInASchema) {
  Arena arena;
  constexpr std::string_view text = "SELECT RAISE(ABORT, 'no')";
  const auto script = sqlite::open_script(text, arena);
  script->next_statement();
  EXPECT_TRUE(std::holds_alternative<Operation>(std::get<Select>(script->query()->body).outputs[0].value->node));
  EXPECT_FALSE(sqlite::parse(text, arena).faults.empty());
}

}  // namespace
}  // namespace guard::sql
