#include <gtest/gtest.h>

#include "grammar/sql/postgres/postgres.h"
#include "src/base/input_limits.h"
#include "src/base/parallel.h"
#include "tests/postgres/sketch.h"

namespace guard::sql::postgres {
namespace {

using Pairs = std::initializer_list<std::pair<std::string, std::string>>;

std::string lowered(const std::string& text) {
  Arena arena;
  Parsed parsed;
  run_on_deep_stack([&] { parsed = parse(text, arena); });
  return parsed.faults.empty() ? sketch(*parsed.query) : parsed.faults.front().message;
}

std::string repeated(std::string_view text, size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(PostgresQuery, Expressions) {
  for (const auto& [text, tree] : Pairs{
           {"0, -5, - /**/ 6, 3000000000, 1e3, 9223372036854775808",
            "0 -5 -6 3000000000 decimal:1e3 decimal:9223372036854775808"},
           {"true, false, NULL, E'a\\'', $q$b$q$, x'1f'", "true false null 'a' 'b cast('x1f bit)"},
           {"$1, $012, $4294967297, $99999999999999999999", "$1 $12 $4294967295 $4294967295"},
           {R"(A."B", U&"d\0061t", t.*, (r).f, (r).*, "system_user", t.system_user)",
            "a.B dat t* field(r f) field(r) system_user t.system_user"},
           {repeated("a", 70), repeated("a", 63)},
           {"a = b, a != b, a OPERATOR(pg_catalog.=) b, a OPERATOR(s.=) b, -a, a || b, a ->> b",
            "equal=(a b) compare<>(a b) comparepg_catalog.=(a b) others.=(a b) arithmetic-(a) concat||(a b) other->>(a "
            "b)"},
           {"a OR b AND NOT c, a ISNULL, a IS NOT TRUE, a IS DISTINCT FROM b",
            "or(a and(b not(c))) test(a) test(a) test=(a b)"},
           {"a IN (b, c), a NOT IN (b), a = ANY (b), a NOT BETWEEN SYMMETRIC b AND c",
            "in=(a b c) notin<>(a b) any=(a b) compare(a b c)"},
           {"a IN (SELECT b), a = ANY (SELECT b), a = ALL (SELECT b), a NOT IN (SELECT b)",
            "in(a rows(b)) in=(a rows(b)) any=(a rows(b)) not(in(a rows(b)))"},
           {"a LIKE b ESCAPE c, a NOT ILIKE f(b), a SIMILAR TO b", "match~~(a b c) match!~~*(a f(b)) match~(a b)"},
           {"a[b][c], a[b:c], (a[b]).c[d]", "subscript(a b c) other(a b c) subscript(field(subscript(a b) c) d)"},
           {"ARRAY[[a], [b]], (a, b), a COLLATE \"C\", CASE a WHEN b THEN c ELSE d END",
            "array(array(a) array(b)) row(a b) collate(a) case(a when(b c) d)"},
           {"a::int[], DATE 'd', CAST(a AS s.t(3))", "cast(a pg_catalog.int4[]) cast('d date) cast(a s.t)"},
           {"count(*), s.f(x => a, VARIADIC b), f(DISTINCT a ORDER BY b) FILTER (WHERE c)",
            "count() s.f(a b) f(a with(b c))"},
           {"f() OVER (PARTITION BY a ORDER BY b ROWS BETWEEN c PRECEDING AND d FOLLOWING)", "f(over(a b c d))"},
           {"coalesce(a), nullif(a, b), least(a), grouping(a), current_time(2), user",
            "coalesce!(a) nullif!(a b) least!(a) grouping!(a) current_time!() user!()"},
           {"extract(year FROM a), trim(a), a AT TIME ZONE b", "extract!('year a) btrim!(a) timezone!(b a)"},
           {"xmlelement(NAME e, xmlattributes(a AS k), b), xmlserialize(CONTENT a AS text), a IS DOCUMENT",
            "xmlelement!(a b) cast(xmlserialize!(a) text) compare(a)"},
       }) {
    EXPECT_EQ(lowered("SELECT " + text), tree) << text;
  }
}

TEST(PostgresQuery, Statements) {
  for (const auto& [text, tree] : Pairs{
           {"SELECT a NOT /* c */ IN (b), U&'!0063' /**/ UESCAPE /**/ '!' FROM f() WITH -- c\n ORDINALITY",
            "notin<>(a b) 'c from(function(f() ordinality))"},
           {"TABLE d.s.t; -- end", "* from(d.s.t)"},
           {"SELECT DISTINCT ON (a) b c FROM ONLY t u WHERE d GROUP BY e HAVING f WINDOW w AS (ORDER BY g)",
            "on(a) b as(c) from(only t as(u)) where(d) group(e) having(f) window(g)"},
           {"SELECT DISTINCT a INTO t GROUP BY ROLLUP (a, (b, c)), ()", "distinct a sets(a b c row()) into"},
           {"SELECT a ORDER BY a USING <<< OFFSET b FETCH FIRST c ROWS ONLY FOR SHARE OF t",
            "a order(a other<<<()) limit(c) offset(b) lock(t)"},
           {"(SELECT a LIMIT 1) UNION ALL VALUES (b) EXCEPT ALL SELECT c", "except(unionall(a limit(1) values(b)) c)"},
           {"SELECT FROM (a NATURAL JOIN b) j FULL JOIN LATERAL (SELECT c) d USING (e) AS u",
            "from(full(join(natural a b as(j)) lateral(c as(d)) using(e u)))"},
           {"SELECT FROM t TABLESAMPLE SYSTEM (a) REPEATABLE (b), u TABLESAMPLE mine (c)", "from(t a b u c mine())"},
           {"SELECT FROM f(a) AS x (b text), ROWS FROM (g(), h() AS (c text)) WITH ORDINALITY y (d)",
            "from(function(f(a) b:text as(x)) function(g() h() c:text ordinality as(y d)))"},
           {"SELECT FROM XMLTABLE(XMLNAMESPACES(a AS n), b PASSING c COLUMNS d FOR ORDINALITY, e text PATH f DEFAULT "
            "g)",
            "from(function(xmltable!(a b c f g) d:int4 e:text))"},
           {"WITH RECURSIVE c (a) AS (SELECT b) SEARCH DEPTH FIRST BY a SET o CYCLE a SET l USING p SELECT d",
            "recursive cte(c a b a.a o.l.p) d"},
           {"INSERT INTO t AS u (a[b]) OVERRIDING USER VALUE VALUES (DEFAULT) ON CONFLICT (c, (f(d))) WHERE e "
            "DO UPDATE SET g = h WHERE i RETURNING j",
            "insert(t as(u) a b values(default) conflict(c f(d) e set(g h) i) j)"},
           {"UPDATE t SET (a, b) = (SELECT c), d[e] = f, g.h = i FROM u WHERE j RETURNING *",
            "update(t set(a b scalar(c)) patch(d e f) patch(g i) u j *)"},
           {"WITH d AS (DELETE FROM t USING u WHERE a RETURNING b) INSERT INTO v DEFAULT VALUES",
            "cte(d delete(t u a b)) insert(v)"},
           {"MERGE INTO t USING u ON a WHEN MATCHED AND b THEN DELETE WHEN MATCHED THEN UPDATE SET c = d "
            "WHEN NOT MATCHED THEN INSERT (e) VALUES (f)",
            "merge(t u a delete(matched b) update(matched set(c d)) insert(e f))"},
       }) {
    EXPECT_EQ(lowered(text), tree) << text;
  }
}

// The token at an empty span.
std::string spanned(const std::string& text, Span span) {
  for (const Token& token : tokenize(text)) {
    if (span.empty() && token.span.begin == span.begin) span = token.span;
  }
  return text.substr(span.begin, span.size());
}

TEST(PostgresQuery, Faults) {
  struct Row {
    std::string text;
    FaultKind kind;
    std::string token;
    std::string said;
  };
  for (const auto& [text, kind, token, said] : std::initializer_list<Row>{
           {" -- nothing", FaultKind::Syntax, "", "empty"},
           {"SELECT 'é😀' FORM t", FaultKind::Syntax, "t", "PostgreSQL 15"},
           {"SELECT 1é", FaultKind::Syntax, "1é", "at `1é`"},
           {"SELECT /* é */ 'a' /**/\n'b'", FaultKind::Syntax, "'b'", "syntax error"},
           {"SELECT a FROM", FaultKind::Syntax, "FROM", "end of input"},
           {"SELECT a, FROM t", FaultKind::Syntax, "FROM", "remove the comma"},
           {"SELECT * FROM (SELECT 1)", FaultKind::Syntax, "(", "PostgreSQL 16"},
           {"SELECT a IS JSON", FaultKind::Syntax, "JSON", "PostgreSQL 16"},
           {"SELECT 1_000", FaultKind::Syntax, "1_000", "PostgreSQL 16"},
           {"MERGE INTO t USING u ON a WHEN MATCHED THEN DELETE RETURNING 1", FaultKind::Syntax, "RETURNING",
            "PostgreSQL 17"},
           {"SELECT now() - interval $1", FaultKind::Syntax, "$1", "$1::interval"},
           {"SELECT f(a + 1) $1", FaultKind::Syntax, "$1", "cannot stand here"},
           {"SELECT extract($1 FROM a)", FaultKind::Syntax, "$1", "date_part"},
           {"SELECT SYSTEM_USER", FaultKind::Unsupported, "SYSTEM_USER", "PostgreSQL 16"},
           {"SELECT * FROM system_user", FaultKind::Unsupported, "system_user", "PostgreSQL 16"},
           {"SELECT 1::numeric((SELECT a))", FaultKind::Unsupported, "(", "SubLink"},
           {"DELETE FROM t WHERE CURRENT OF c", FaultKind::Unsupported, "CURRENT", "cursor"},
           {"SELECT 1 WHERE a=? AND b", FaultKind::Placeholder, "?", "$1"},
           {"SELECT ? + 1", FaultKind::Placeholder, "?", "$1"},
           {"SELECT 1 WHERE a = :name", FaultKind::Placeholder, ":name", "$1"},
           {"SELECT $0", FaultKind::Placeholder, "$0", "$1"},
           {"SELECT 1;; /* two */ VALUES (2)", FaultKind::MultipleStatements, "VALUES", "second"},
           {"/* a */ EXPLAIN SELECT 1", FaultKind::StatementKind, "EXPLAIN", "not a query"},
       }) {
    Arena arena;
    const Parsed parsed = parse(text, arena);
    ASSERT_EQ(parsed.faults.size(), 1U) << text;
    const Fault& fault = parsed.faults.front();
    EXPECT_EQ(fault.kind, kind) << text;
    EXPECT_EQ(spanned(text, fault.span), token) << text;
    EXPECT_NE((fault.message + fault.help).find(said), std::string::npos) << fault.message << fault.help;
  }
}

TEST(PostgresQuery, PlacesWhatTheLibraryDoesNot) {
  const std::string text = R"(WITH c (K) AS (Update t SET "S" = 1) Select x.k, (r).F FROM a AS x (M) JOIN )"
                           R"((SELECT FROM b JOIN c USING (n) FOR SHARE) y USING (N) FOR NO KEY UPDATE)";
  Arena arena;
  const Query& query = *parse(text, arena).query;
  const auto& select = std::get<Select>(query.body);
  const auto& join = std::get<Join>(select.from[0]->node);
  const Query& write = *query.ctes[0].query;
  EXPECT_EQ(spanned(text, query.span), "Select");
  EXPECT_EQ(spanned(text, write.span), "Update");
  EXPECT_EQ(spanned(text, query.ctes[0].columns[0].span), "K");
  EXPECT_EQ(spanned(text, std::get<Update>(write.body).assignments[0].targets[0][0].span), "\"S\"");
  EXPECT_EQ(spanned(text, std::get<ColumnRef>(select.outputs[0].value->node).path[1].span), "k");
  EXPECT_EQ(spanned(text, std::get<FieldAccess>(select.outputs[1].value->node).field.span), "F");
  EXPECT_EQ(spanned(text, std::get<TableRef>(join.left->node).alias.columns[0].span), "M");
  EXPECT_EQ(spanned(text, join.using_columns[0].span), "N");
  EXPECT_EQ(spanned(text, query.locks[0].span), "FOR NO KEY UPDATE");
}

TEST(PostgresQuery, RefusesWhatIsTooDeep) {
  for (const size_t links : {size_t{limits::sql_depth} + 1, size_t{3000}}) {
    EXPECT_NE(lowered("SELECT " + repeated("(SELECT ", links) + "1" + repeated(")", links)).find("levels"),
              std::string::npos);
  }
  for (const auto& [head, link] : Pairs{{"SELECT 1", "+1"},
                                        {"SELECT 1", " UNION SELECT 1"},
                                        {"SELECT FROM t", " CROSS JOIN t"},
                                        {"SELECT (a)", ".b"},
                                        {"SELECT a", "::t"}}) {
    EXPECT_EQ(lowered(head + repeated(link, limits::sql_depth - 10)).find("levels"), std::string::npos) << link;
    for (const size_t links : {size_t{limits::sql_depth} + 1, limits::statement_bytes / link.size()}) {
      EXPECT_NE(lowered(head + repeated(link, links)).find("more than 1000"), std::string::npos) << link;
    }
  }
}

TEST(PostgresQuery, TheValueOfSeveralTargetsIsReadOnce) {
  const std::string nested =
      repeated("WITH w AS (UPDATE t SET (a, b) /**/ = (", 40) + "SELECT 1" + repeated(")) SELECT 1", 40);
  const std::string wide = "UPDATE t SET (a" + repeated(",a", 20000) + ") = (1" + repeated(",1", 20000) + ")";
  for (const std::string& text : {nested, wide}) {
    Arena arena;
    EXPECT_TRUE(parse(text, arena).faults.empty());
  }
}

TEST(PostgresQuery, Tokens) {
  const std::string text = "a$b/*/**/*/\"c\"\"\"E'\\''\n'\\''U&'d'$t$ $$ $t$$1::1.5e-3<=--e\r.";
  std::string cut;
  for (const Token& token : tokenize(text)) cut += spanned(text, token.span) + "|";
  EXPECT_EQ(cut, "a$b|\"c\"\"\"|E'\\''\n'\\''|U&'d'|$t$ $$ $t$|$1|::|1.5e-3|<=|.|");
}

}  // namespace
}  // namespace guard::sql::postgres
