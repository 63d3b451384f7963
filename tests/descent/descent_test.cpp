#include <gtest/gtest.h>

#include <string>

#include "grammar/sql/mysql/mysql.h"
#include "grammar/sql/sqlite/sqlite.h"
#include "src/base/input_limits.h"
#include "tests/descent/restate.h"

namespace guard::sql {
namespace {

using enum Dialect;
constexpr std::array all_dialects = {Sqlite, Mysql, Mariadb};

class Descent : public testing::Test {
 protected:
  Parsed parse(Dialect dialect, std::string_view text) { return parse_by_descent(dialect, arena_.text(text), arena_); }

  const Query& query(Dialect dialect, std::string_view text) {
    const Parsed parsed = parse(dialect, text);
    if (!parsed.faults.empty()) throw std::runtime_error(std::string(text) + ": " + parsed.faults.front().message);
    return *parsed.query;
  }

  template <class Body>
  const Body& body(Dialect dialect, std::string_view text) {
    return std::get<Body>(query(dialect, text).body);
  }

  template <class Node>
  const Node& value(Dialect dialect, const std::string& text) {
    return std::get<Node>(body<Select>(dialect, "SELECT " + text).outputs.front().value->node);
  }

 private:
  Arena arena_;
};

TEST_F(Descent, GroupsAsEachEngineDoes) {
  const struct {
    Dialect dialect;
    std::string_view text, grouped;
  } cases[] = {
      {Sqlite, "SELECT a = 1 AND b OR NOT c == 2 AND d", "SELECT (((a = 1) AND b) OR ((NOT (c = 2)) AND d))"},
      {Sqlite, "SELECT a = b BETWEEN c AND d AND e", "SELECT (((a = b) BETWEEN c AND d) AND e)"},
      {Mysql, "SELECT a = b BETWEEN c AND d AND e", "SELECT ((a = (b BETWEEN c AND d)) AND e)"},
      {Sqlite, "SELECT a = b < c", "SELECT (a = (b < c))"},
      {Mysql, "SELECT a = b < c", "SELECT ((a = b) < c)"},
      {Sqlite, "SELECT a = b || c", "SELECT (a = (b || c))"},
      {Mysql, "SELECT a = b || c && d", "SELECT ((a = b) || (c AND d))"},
      {Mysql, "SELECT a AND b XOR c OR !d = e", "SELECT (((a AND b) XOR c) OR ((NOT d) = e))"},
      {Mysql, "SELECT INTERVAL 1 DAY + a = b OR c", "SELECT ((INTERVAL 1 DAY + (a = b)) OR c)"},
      {Mariadb, "SELECT a REGEXP b NOT IN (c)", "SELECT (a REGEXP (b NOT IN (c)))"},
      {Sqlite, "SELECT 1 FROM a, b RIGHT JOIN c ON x", "SELECT 1 FROM ((a JOIN b) RIGHT JOIN c ON x)"},
      {Mysql, "SELECT 1 FROM a, b RIGHT JOIN c ON x", "SELECT 1 FROM a, (b RIGHT JOIN c ON x)"},
      {Mysql, "SELECT 1 FROM a JOIN b RIGHT JOIN c ON x", "SELECT 1 FROM ((a JOIN b) RIGHT JOIN c ON x)"},
      {Mysql, "SELECT 1 FROM a JOIN b RIGHT JOIN c ON x ON y", "SELECT 1 FROM (a JOIN (b RIGHT JOIN c ON x) ON y)"},
      {Sqlite, "SELECT 1 FROM a LEFT RIGHT JOIN b", "SELECT 1 FROM (a FULL JOIN b)"},
      {Sqlite, "SELECT 1 FROM (a x), (b y), (c y) z", "SELECT 1 FROM ((a x JOIN b) JOIN c z)"},
  };
  for (const auto& [dialect, text, grouped] : cases) EXPECT_EQ(restate(query(dialect, text), text), grouped) << text;
}

TEST_F(Descent, PointsAtEachFaultAndSaysWhatToWrite) {
  using enum FaultKind;
  const struct {
    Dialect dialect;
    std::string_view text;
    FaultKind kind;
    std::string_view marked, says;
  } cases[] = {
      {Sqlite, " -- nothing", Syntax, "", "the statement is empty"},
      {Sqlite, "SELEKT 1", Syntax, "SELEKT", "did you mean `SELECT`?"},
      {Sqlite, "SELECT a FROM t WHERE", Syntax, "WHERE", "expected an expression, found the end of the statement"},
      {Sqlite, "SELECT a FROM t WHERE a IN (1, 2 3)", Syntax, "3", "expected `,` or `)`, found `3`"},
      {Sqlite, "SELECT a, FROM t", Syntax, "FROM", "remove the comma"},
      {Sqlite, "SELECT a FROM t WHRE a = 1", Syntax, "a", "did you mean `WHERE`?"},
      {Sqlite, "SELECT a FROM order", Syntax, "order", "quote it: \"order\""},
      {Sqlite, "SELECT 'a", Syntax, "'a", "never closed"},
      {Sqlite, "SELECT a::text", Syntax, "::", "CAST(value AS type)"},
      {Sqlite, "SELECT $1::text", Placeholder, "$1::text", "CAST(value AS type)"},
      {Sqlite, "SELECT a FROM t FOR UPDATE", Syntax, "UPDATE", "no row locks"},
      {Sqlite, "SELECT ?0", Placeholder, "", "variable number must be between"},
      {Sqlite, "SELECT 1 FROM a INNER OUTER JOIN b", Syntax, "", "unknown join type"},
      {Sqlite, "SELECT 1 FROM t AS \"\"", Unsupported, "\"\"", "this name is empty"},
      {Sqlite, "PRAGMA query_only = OFF", StatementKind, "PRAGMA", "`PRAGMA` is not a query or a write"},
      {Sqlite, "SELECT 'a\\'; DELETE FROM t --'", MultipleStatements, "DELETE", "a second statement"},
      {Sqlite, "SELECT :a('); DELETE FROM t --')", MultipleStatements, "DELETE", "a second statement"},
      {Mysql, "; SELECT 1", MultipleStatements, "SELECT", "a second statement"},
      {Mysql, "SELECT a FROM t WHERE a = $1", Placeholder, "$1", "write `?`"},
      {Mysql, "SELECT a FROM t LIMIT :n", Placeholder, ":n", "write `?`"},
      {Mariadb, "SELECT ?1", Placeholder, "?1", "not a placeholder in MariaDB"},
      {Mysql, "SELECT a::char", Syntax, "::", "CAST(value AS type)"},
      {Mysql, "SELECT a FROM t WHERE a ILIKE ?", Syntax, "ILIKE", "lower(a) LIKE lower(b)"},
      {Mysql, "SELECT CAST(a AS INT)", Syntax, "INT", "SIGNED"},
      {Mysql, "SELECT count (*)", Syntax, "*", "remove the space after `count`"},
      {Mysql, "SELECT rank() FROM t", Syntax, "FROM", "expected `OVER`"},
      {Mysql, "SELECT if(a, b)", Syntax, "if(a, b)", "`if` does not take 2 arguments"},
      {Mysql, "SELECT 1 FROM (SELECT 1)", Syntax, ")", "needs an alias"},
      {Mysql, "SELECT 1 FROM a FULL OUTER JOIN b ON x", Syntax, "OUTER", "no FULL JOIN"},
      {Mysql, "DELETE FROM t WHERE a RETURNING b", Syntax, "RETURNING", "MySQL has no RETURNING"},
      {Mariadb, "SELECT a->>'$.b'", Syntax, "->>", "JSON_EXTRACT"},
      {Mysql, "SELECT 1 /* open", Syntax, "/* open", "never closed"},
      {Mysql, "SELECT 1 /*! , 2 */", Unsupported, "/*! , 2 */", "may run this comment"},
      {Mysql, "SELECT 1 /*M! , 2 */", Unsupported, "/*M! , 2 */", "may run this comment"},
      {Mysql, "SELECT /*+ SET_VAR(a = 1) */ 1", Unsupported, "/*+ SET_VAR(a = 1) */", "optimizer hint"},
      {Mysql, R"(SELECT 'it\'s')", Unsupported, R"('it\'s')", "as ''"},
      {Mysql, R"(SELECT 'a\'', b -- ')", Unsupported, R"('a\'')", "sql_mode"},
      {Mysql, R"(SELECT "a" 'b')", Unsupported, R"("a" 'b')", "ANSI_QUOTES"},
      {Mysql, R"(SELECT date "2024-01-31")", Unsupported, "date", "ANSI_QUOTES"},
      {Mariadb, "SELECT q.NEXTVAL", Unsupported, "q.NEXTVAL", "ORACLE"},
      {Mariadb, "SELECT a FROM t PROCEDURE ANALYSE()", Unsupported, "PROCEDURE", "replaces the query's result"},
      {Mariadb, "DELETE FROM t FOR PORTION OF p FROM 1 TO 2", Unsupported, "FOR", "also inserts rows"},
      {Mariadb, "DELETE HISTORY FROM t", StatementKind, "DELETE", "not a query or a write"},
      {Mariadb, "SET STATEMENT a = 0 FOR SELECT 1", StatementKind, "SET", "`SET` is not"},
  };
  for (const auto& [dialect, text, kind, marked, says] : cases) {
    SCOPED_TRACE(text);
    const Parsed parsed = parse(dialect, text);
    ASSERT_FALSE(parsed.faults.empty());
    const Fault& fault = parsed.faults.front();
    EXPECT_EQ(fault.kind, kind);
    EXPECT_EQ(text.substr(fault.span.begin, fault.span.size()), marked);
    EXPECT_NE((fault.message + '\n' + fault.help).find(says), std::string::npos) << fault.message << '\n' << fault.help;
  }
}

TEST_F(Descent, DecodesStringsAndNames) {
  EXPECT_EQ(value<Literal>(Sqlite, R"('a''b\')").text, R"(a'b\)");
  EXPECT_EQ(value<Literal>(Mysql, R"('a''b\\\n\%' "c")").text, "a'b\\\n\\%c");
  EXPECT_EQ(value<ColumnRef>(Sqlite, R"([a""]."b""".'c')").path[0].text, R"(a"")");
  EXPECT_EQ(value<ColumnRef>(Sqlite, R"(t."b""")").path[1].text, "b\"");
  EXPECT_EQ(value<ColumnRef>(Mysql, "select.1e5").path[1].text, "1e5");
  EXPECT_EQ(value<ColumnRef>(Mysql, "0x1g").path[0].text, "0x1g");
  EXPECT_EQ(value<ColumnRef>(Mysql, "_ssn 'x'").path[0].text, "_ssn");
  EXPECT_TRUE(value<Literal>(Mysql, "\"a\"").may_be_column);
  EXPECT_FALSE(value<Literal>(Mysql, "'a'").may_be_column);
  EXPECT_TRUE(value<Literal>(Sqlite, "true").may_be_column);
}

TEST_F(Descent, NumbersPlaceholders) {
  using enum PlaceholderStyle;
  EXPECT_EQ(value<Placeholder>(Sqlite, "$12").number, 12U);
  EXPECT_EQ(value<Placeholder>(Sqlite, "$4294967297").number, UINT32_MAX);
  EXPECT_EQ(value<Placeholder>(Sqlite, "?3").style, NumberedQuestion);
  EXPECT_EQ(value<Placeholder>(Sqlite, "$01").style, Named);
  for (const Dialect dialect : all_dialects) {
    const Query& paged = query(dialect, "SELECT ? LIMIT ?, ?");
    EXPECT_EQ(std::get<Placeholder>(paged.offset->node).number, 2U);
    EXPECT_EQ(std::get<Placeholder>(paged.limit->node).number, 3U);
  }
}

TEST_F(Descent, TellsWhichCallsMayBeStored) {
  using enum CallForm;
  const struct {
    Dialect dialect;
    std::string text;
    std::string_view name;
    CallForm form;
  } cases[] = {
      {Mysql, "SUM(a)", "sum", Plain},
      {Mysql, "SUM (a)", "sum", MaybeStored},
      {Mysql, "count/**/(a)", "count", MaybeStored},
      {Mysql, "`IF`(a, b, c)", "if", MaybeStored},
      {Mysql, "concat (a, b)", "concat", Plain},
      {Mysql, "`Lower`(a)", "lower", Plain},
      {Mysql, "CURRENT_DATE", "current_date", Keyword},
      {Mariadb, "point(a, b)", "point", Plain},
      {Mariadb, "point(a)", "point", MaybeStored},
      {Mariadb, "json_table(a)", "json_table", MaybeStored},
      {Mariadb, "NEXT VALUE FOR q", "nextval", Keyword},
      {Sqlite, "a REGEXP b", "regexp", Plain},
      {Sqlite, "[Lower](a)", "lower", Plain},
  };
  for (const auto& [dialect, text, name, form] : cases) {
    EXPECT_EQ(value<Call>(dialect, text).name.back().text, name) << text;
    EXPECT_EQ(value<Call>(dialect, text).form, form) << text;
  }
}

TEST_F(Descent, TakesLastInsertIdForNoCallOnlyWhereAnUpsertSetsIt) {
  const auto is_call = [&](const std::string& assigned) {
    const auto& insert = body<Insert>(Mysql, "INSERT t VALUES (1) ON DUPLICATE KEY UPDATE a = " + assigned);
    return std::holds_alternative<Call>(insert.upserts[0].assignments[0].value->node);
  };
  EXPECT_FALSE(is_call("LAST_INSERT_ID(a)"));
  EXPECT_TRUE(is_call("LAST_INSERT_ID()"));
  EXPECT_TRUE(is_call("s.last_insert_id(a)"));
  EXPECT_EQ(value<Call>(Mysql, "LAST_INSERT_ID(1)").name.back().text, "last_insert_id");
}

TEST_F(Descent, NamesResultColumnsOnlyWhenSure) {
  const auto name = [&](Dialect dialect, std::string_view text) {
    return body<Select>(dialect, text).outputs.front().implied_name;
  };
  EXPECT_EQ(name(Sqlite, "SELECT Count( * ) FROM t"), "Count( * )");
  EXPECT_EQ(name(Sqlite, "SELECT 'a'"), "'a'");
  EXPECT_EQ(name(Sqlite, "SELECT a COLLATE nocase"), "");
  EXPECT_EQ(name(Mysql, "SELECT (a) + 1 FROM t"), "(a) + 1");
  EXPECT_EQ(name(Mysql, "SELECT 'a'"), "a");
  EXPECT_EQ(name(Mysql, "SELECT 'a' 'b'"), "");
}

TEST_F(Descent, LowersEachSpellingOfAWrite) {
  const auto& by_set = body<Insert>(Mysql, "REPLACE t SET a = 1, t.b = DEFAULT");
  EXPECT_EQ(by_set.on_conflict, OnConflict::Replace);
  EXPECT_EQ(by_set.columns[1].text, "b");
  EXPECT_TRUE(std::holds_alternative<DefaultValue>(std::get<Values>(by_set.source->body).rows[0][1]->node));
  EXPECT_EQ(body<Insert>(Mariadb, "INSERT INTO t () VALUES ()").source, nullptr);
  EXPECT_EQ(body<Insert>(Sqlite, "INSERT OR REPLACE INTO t DEFAULT VALUES").on_conflict, OnConflict::Replace);
  EXPECT_EQ(body<Update>(Mysql, "UPDATE IGNORE t SET a = 1").on_conflict, OnConflict::Other);
  EXPECT_EQ(body<Delete>(Mysql, "DELETE FROM a.*, s.b USING a, s.b").targets[1].size(), 2U);
  const auto& upsert = body<Insert>(Mariadb, "INSERT t VALUES (1) ON DUPLICATE KEY UPDATE a = (VALUES(b))").upserts[0];
  EXPECT_EQ(std::get<InsertedValue>(upsert.assignments[0].value->node).column[0].text, "b");
}

TEST_F(Descent, KeepsTheClausesOfBothSidesOfParentheses) {
  const Query& outer = query(Mysql, "(SELECT a FROM t LIMIT 2 FOR UPDATE) ORDER BY b LIMIT 1");
  const Query& inner = *std::get<Nested>(outer.body).query;
  EXPECT_EQ(std::get<Literal>(outer.limit->node).text, "1");
  EXPECT_EQ(std::get<Literal>(inner.limit->node).text, "2");
  EXPECT_EQ(outer.order_by.size(), 1U);
  EXPECT_EQ(inner.locks.size(), 1U);
}

std::string repeated(std::string_view piece, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += piece;
  return all;
}

TEST_F(Descent, RefusesWhatIsTooDeep) {
  const int many = limits::sql_depth * 10;
  const std::string nested_chains = repeated("(", 50) + "1" + repeated(repeated("+1", 50) + ")", 50);
  const std::string texts[] = {
      "SELECT " + repeated("(", many),
      "SELECT " + repeated("- ", many),
      "SELECT " + repeated("NOT ", many),
      "SELECT " + repeated("abs(", many),
      "SELECT " + repeated("CASE ", many),
      "SELECT " + repeated("(SELECT ", many),
      "SELECT 1" + repeated("+1", many),
      "SELECT 1" + repeated(" IS NULL", many),
      "SELECT 1" + repeated(" UNION SELECT 1", many),
      "SELECT 1 FROM t" + repeated(" JOIN t", many),
      "SELECT 1 FROM t" + repeated(" NATURAL JOIN t", many),
      "SELECT 1 FROM " + repeated("(", many),
      repeated("WITH x AS (", many),
      "SELECT " + nested_chains,
  };
  for (const Dialect dialect : all_dialects) {
    for (const std::string& text : texts) {
      const Parsed parsed = parse(dialect, text);
      ASSERT_EQ(parsed.query, nullptr) << text.substr(0, 40);
      EXPECT_EQ(parsed.faults.front().kind, FaultKind::Unsupported) << text.substr(0, 40);
    }
  }
}

TEST_F(Descent, TakesWhatIsOnlyWide) {
  const int many = limits::sql_depth * 10;
  EXPECT_EQ(value<Operation>(Mysql, "a = 0" + repeated(" OR a = 1", many)).operands.size(), many + 1U);
  EXPECT_EQ(value<Operation>(Sqlite, "a IN (0" + repeated(", 1 + 1", many) + ")").operands.size(), many + 2U);
  EXPECT_EQ(value<Literal>(Mysql, repeated("(", 900) + "7" + repeated(")", 900)).text, "7");
}

TEST_F(Descent, TokenizesWithoutComments) {
  const std::vector<Token> tokens = mysql::tokenize(Mysql, "a /* b */ `c` = ? # d\n;'e");
  ASSERT_EQ(tokens.size(), 6U);
  EXPECT_EQ(tokens[1].kind, TokenKind::QuotedName);
  EXPECT_EQ(tokens[1].span, (Span{10, 13}));
  EXPECT_EQ(tokens[3].kind, TokenKind::Placeholder);
  EXPECT_EQ(sqlite::tokenize("$a(') -- b").size(), 1U);
}

}  // namespace
}  // namespace guard::sql
