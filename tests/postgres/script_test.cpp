#include "grammar/sql/ddl/postgres/script.h"

#include <gtest/gtest.h>

#include "src/base/parallel.h"
#include "tests/postgres/sketch.h"

namespace guard::sql::postgres {
namespace {

using Pairs = std::initializer_list<std::pair<std::string, std::string>>;

// One word a change: a table's name where it creates one. `?` marks a condition, and `!` an ignored failure.
std::string outline(const std::string& script) {
  Arena arena;
  std::vector<ddl::Change> changes;
  run_on_deep_stack([&] { changes = read_script(script, arena); });
  std::string text;
  for (const ddl::Change& change : changes) {
    if (std::holds_alternative<ddl::Write>(change.node)) continue;
    if (!text.empty()) text += " ";
    if (const auto* table = std::get_if<ddl::CreateTable>(&change.node)) {
      text += sketch(table->name);
    } else if (const auto* unreadable = std::get_if<ddl::Unreadable>(&change.node)) {
      text += unreadable->dynamic ? "dynamic" : "unreadable";
    } else if (const auto* included = std::get_if<ddl::Include>(&change.node)) {
      text.append("include:").append(included->path);
    } else if (const auto* call = std::get_if<ddl::Invoke>(&change.node)) {
      text += sketch(call->name) + "()";
    } else if (const auto* path = std::get_if<ddl::SetSearchPath>(&change.node)) {
      text += "path";
      for (const std::string_view schema : path->schemas) text.append(":").append(schema);
    } else {
      text += "change";
    }
    if (change.condition != nullptr) text += change.condition == &ddl::unless_it_fails ? "!" : "?";
  }
  return text;
}

TEST(PostgresScript, CutsAsPsqlDoes) {
  for (const auto& [script, expected] : Pairs{
           {"\\restrict k\r\nCREATE TABLE a ();;\\c app\nCREATE TABLE b ()\n\\unrestrict k", "a change b"},
           {"COPY t (a) FROM stdin;\r\nit's; CREATE TABLE no ();\r\n\\.\r\nCREATE TABLE a ();", "a"},
           {"\\copy t from stdin\n'\n\\.\nCOPY t FROM 'f'; CREATE TABLE a ();", "a"},
           {"INSERT INTO t VALUES (E'\\';', $x$;$$;$x$, 'a\\'); /* ; /* ; */ ; */ CREATE TABLE a ()", "a"},
           {"CREATE TABLE no (a int; CREATE TABLE a ();", "unreadable a"},
           {"INSERT INTO t VALUES ('open); CREATE TABLE no ();", "unreadable"},
           {"CREATE TABLE a (); /* open", "a unreadable"},
           {std::string("CREATE TABLE no (a int\0); CREATE TABLE a ()", 43), "unreadable a"},
           {"CREATE TABLE a (/* \xE9 */); CREATE TABLE \xE9 ()", "a unreadable"},
           {"CREATE RULE r AS ON INSERT TO t DO (NOTIFY a; NOTIFY b); CREATE TABLE a ()", "change a"},
           {"CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT CASE WHEN a THEN 1 END; END; CREATE TABLE a ()",
            "change a"},
           {"\\ir 'a b.sql'\n\\if :x\nCREATE TABLE a ();\n\\endif\n\\! make\n\\q\nCREATE TABLE no ()",
            "include:a b.sql a? unreadable"},
           {"SELECT 'CREATE TABLE ' || n FROM t \\gexec\nCREATE TABLE a ()", "dynamic a"},
           {"SET search_path = A, 'B'; SELECT set_config('search_path', 'C, \"D\"', false); RESET ALL",
            "path:a:B path:c:D path"},
           {"SELECT 1 INTO a; SELECT f(g(1)); CALL p(); CREATE SCHEMA s CREATE TABLE b ()", "a f() g() p() change s.b"},
           {"GRANT MAINTAIN ON t TO r; CREATE POLICY p ON t; ALTER TABLE t OWNER TO :owner; SET a = 1; CREATE INDEX ON "
            "t (a)",
            ""},
           {"DROP OWNED BY r; IMPORT FOREIGN SCHEMA s FROM SERVER v INTO s; ROLLBACK TO p",
            "unreadable unreadable unreadable"},
       }) {
    EXPECT_EQ(outline(script), expected) << script;
  }
}

TEST(PostgresScript, ReadsNewerServersDumps) {
  for (const std::string items :
       {"a int CONSTRAINT n NOT NULL, NOT NULL b, CONSTRAINT m NOT NULL c NO INHERIT",
        "a int GENERATED ALWAYS AS (b), c int GENERATED ALWAYS AS (d) VIRTUAL",
        "a text STORAGE EXTERNAL CHECK (json_exists(a, '$' TRUE ON ERROR)) NOT ENFORCED",
        "PRIMARY KEY (a, b WITHOUT OVERLAPS), FOREIGN KEY (a, PERIOD b) REFERENCES u (a, PERIOD b)"}) {
    EXPECT_EQ(outline("CREATE TABLE t (" + items + ")"), "t") << items;
  }
  Arena arena;
  const auto changes = read_script("CREATE VIEW v AS SELECT a IS NOT JSON OBJECT FROM (SELECT a FROM t)", arena);
  EXPECT_EQ(sketch(*std::get<ddl::CreateView>(changes.at(0).node).query),
            "test(a) from(derived(a from(t) as(unnamed_subquery_16)))");
}

TEST(PostgresScript, RunsBlocks) {
  for (const auto& [body, expected] : Pairs{
           {"IF x THEN CREATE TABLE a (); ELSIF y THEN NULL; ELSE CREATE TABLE b (); END IF; CREATE TABLE c ();",
            "a? b? c"},
           {"CREATE TABLE a (); EXCEPTION WHEN duplicate_table THEN NULL;", "a!"},
           {"CREATE TABLE a (); CREATE TABLE b (); EXCEPTION WHEN others THEN CREATE TABLE c ();", "a? b? c?"},
           {"IF x THEN RETURN; END IF; CREATE TABLE a ();", "a?"},
           {"EXECUTE 'CREATE TABLE a (b text DEFAULT '';'')'; EXECUTE 'DROP TABLE ' || n;", "a dynamic"},
           {"FOR i IN 1..2 LOOP PERFORM f(i); END LOOP; SELECT 1 INTO v;", "f()?"},
           {"IF x THEN CREATE TABLE a ();", "unreadable"},
       }) {
    EXPECT_EQ(outline("DO $$ BEGIN " + body + " END $$"), expected) << body;
  }
  EXPECT_EQ(outline("DO LANGUAGE plperl $$ 1 $$"), "unreadable");
}

TEST(PostgresScript, RefusesWhatIsTooDeep) {
  std::string blocks = "DO $$ ";
  for (int i = 0; i < 30000; ++i) blocks += "BEGIN ";
  EXPECT_EQ(outline(blocks + "$$"), "unreadable");
  std::string quoted = "CREATE TABLE a ()";
  for (int i = 0; i < 100; ++i) {
    const std::string tag = "$t" + std::to_string(i) + "$";
    quoted = std::string("DO ").append(tag).append("BEGIN ").append(quoted).append("; END ").append(tag);
  }
  EXPECT_EQ(outline(quoted), "unreadable");
}

std::string code_of(const std::string& body) {
  Arena arena;
  const std::string script = "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$" + body + "$$";
  const ddl::Code code = std::get<ddl::CreateFunction>(read_script(script, arena).at(0).node).code;
  if (code.opaque) return "opaque";
  std::string text;
  for (const Query* statement : code.statements) text += sketch(*statement) + ";";
  for (const std::string_view column : code.assigned_columns) text.append(" sets ").append(column);
  return text;
}

TEST(PostgresScript, KeepsEveryExpressionOfARoutine) {
  for (const auto& [body, expected] : Pairs{
           {"DECLARE v t.c%TYPE := a; w numeric(1, 2) DEFAULT b; k NO SCROLL CURSOR (p int) FOR SELECT c; BEGIN END",
            "a;b;c;"},
           {"BEGIN NEW.a=-b; NEW.\"C\"[d] := e FROM t; RETURN NEW; END;", "arithmetic-(b);d;e from(t); sets a sets C"},
           {"BEGIN r := OLD; r.a := 1; s.b := 2; RETURN r; END", "old;1;2;r; sets a"},
           {"BEGIN SELECT a INTO STRICT NEW.b, v FROM t; INSERT INTO u VALUES (c) RETURNING d INTO v; END",
            "a from(t);insert(u values(c) d); sets b"},
           {"BEGIN CASE a WHEN b, c THEN NULL; ELSE ASSERT d, e; END CASE; IF NEW.end THEN END IF; END",
            "a;b c;d e;new.end;"},
           {"BEGIN <<l>> WHILE a LOOP EXIT l WHEN b; END LOOP l; FOR i IN REVERSE c..d BY e LOOP END LOOP; END",
            "a;b;c;d;e;"},
           {"BEGIN FOR r IN SELECT a LOOP END LOOP; FOR r IN k(p := b) LOOP END LOOP; FOREACH v SLICE 1 IN ARRAY c "
            "LOOP END LOOP; END",
            "a;b;c;"},
           {"BEGIN RAISE; RAISE 'x %', a USING HINT = b, DETAIL := c; RAISE SQLSTATE '22012'; END", "a;b;c;"},
           {"BEGIN OPEN k FOR SELECT a; FETCH ABSOLUTE b FROM k INTO NEW.c; CLOSE k; GET DIAGNOSTICS NEW.d = "
            "ROW_COUNT; END",
            "a;b; sets c sets d"},
           {"BEGIN RETURN NEXT; RETURN NEXT a; RETURN QUERY SELECT b; RETURN to_jsonb(NEW); END", "a;b;to_jsonb(new);"},
           {"BEGIN RETURN CASE WHEN a THEN OLD ELSE NEW END; NOTIFY b; END", "case(when(a ') ');pg_notify(null null);"},
           {"BEGIN RETURN CASE WHEN a THEN OLD END::text; END", "cast(case(when(a old)) text);"},
           {"BEGIN EXECUTE 'SELECT 1'; END", "opaque"},
           {"BEGIN FOR r IN EXECUTE q LOOP END LOOP; END", "opaque"},
           {"BEGIN OPEN k FOR EXECUTE q; END", "opaque"},
           {"BEGIN NEW := a; END", "opaque"},
           {"BEGIN SELECT * INTO NEW FROM t; END", "opaque"},
           {"DECLARE n ALIAS FOR new; BEGIN END", "opaque"},
           {"BEGIN CALL p(a, b); END", "a b;"},
           {"BEGIN CALL p; END", "opaque"},
           {"BEGIN SET LOCAL search_path = s; END", "opaque"},
           {"BEGIN TRUNCATE t; END", "opaque"},
           {"BEGIN v := ); END", "opaque"},
           {"BEGIN END; SELECT 1", "opaque"},
       }) {
    EXPECT_EQ(code_of(body), expected) << body;
  }
}

TEST(PostgresScript, EveryPrefixOfARoutineIsOpaque) {
  const std::string body =
      "#option dump <<b>> DECLARE k CURSOR (p int) IS SELECT 1; v int := 1; BEGIN OPEN k(p := 1); "
      "FOR i IN 1..2 LOOP v[i] := 1; SELECT 1 INTO v; END LOOP; RAISE 'a' USING HINT = 'b'; "
      "EXCEPTION WHEN others THEN GET STACKED DIAGNOSTICS v = MESSAGE_TEXT; END";
  EXPECT_NE(code_of(body), "opaque");
  for (size_t size = 0; size < body.size(); ++size) EXPECT_EQ(code_of(body.substr(0, size)), "opaque") << size;
}

}  // namespace
}  // namespace guard::sql::postgres
