#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "src/base/parallel.h"
#include "src/catalog/load.h"
#include "src/catalog/run_order.h"
#include "src/catalog/words.h"
#include "src/resolve/resolve.h"

namespace guard::catalog {
namespace {

using Paths = std::vector<std::string>;

struct Loaded {
  Files files;
  Diagnostics warnings;
  std::shared_ptr<const Catalog> catalog;

  Loaded(Dialect dialect, std::string text) {
    files.overlay("unsaved.sql", std::move(text));
    const std::vector<Located<std::string>> paths{{"unsaved.sql"}};
    run_on_deep_stack(
        [&] { catalog = load(dialect, paths, files, resolve::describe_query, warnings).value_or(nullptr); });
  }

  const Relation* find(std::string_view name) const { return catalog->find_relation("", name, {}); }
};

std::string repeated(std::string_view text, int times) {
  std::string result;
  for (int i = 0; i < times; ++i) result += text;
  return result;
}

TEST(RunOrder, FollowsEachTool) {
  const std::vector<Paths> layouts = {
      {"m/1_a.up.sql", "m/2_b.up.sql", "m/10_c.up.sql"},
      {"m/9_a.sql", "m/000010_b.sql", "m/20240101120000_c.sql", "m/99999999999999999999999_d.sql"},
      {"m/1_a.sql", "m/1.1_b.sql", "m/1.10_c.sql", "m/2_d.sql"},
      {"m/beforeMigrate.sql", "m/z/V1__a.sql", "m/V1_1__b.sql", "m/V1.2__c.sql", "m/a/V1.10__d.sql", "m/V2__e.sql",
       "m/z/R__a.sql", "m/R__b.sql", "m/afterMigrate.sql"},
      {"m/0_init/migration.sql", "m/20240101_a/migration.sql", "m/20240102_b/migration.sql"},
      {"m/00000000000000_setup/up.sql", "m/2019-01-01-000000_a/up.sql", "m/20190102000000_b/up.sql",
       "m/2019-01-03-000000-0000_c/up.sql", "m/2019-01-03-000000-0001_d/up.sql"},
      {"m/v2/x.sql", "m/v10/a.sql"},
      {"m/3_wind_down.sql"},
  };
  for (const Paths& expected : layouts) EXPECT_EQ(in_run_order({expected.rbegin(), expected.rend()}), expected);
}

TEST(RunOrder, LeavesOutTheWayDown) {
  const std::vector<std::pair<std::string, std::string>> pairs = {
      {"1_a.up.sql", "1_a.down.sql"},     {"1_a/up.sql", "1_a/down.sql"},     {"V1__a.sql", "U1__a.sql"},
      {"1-a-up.sql", "1-a-down.sql"},     {"001.do.a.sql", "001.undo.a.sql"}, {"1.a.sql", "1.a.rollback.sql"},
      {"deploy/a.sql", "revert/a.sql"},   {"m/up/1.sql", "m/down/1.sql"},     {"B5__all.sql", "V5__a.sql"},
      {"V1__a.sql", "beforeClean__a.sql"}};
  for (const auto& [up, down] : pairs) EXPECT_EQ(in_run_order({up, down}), Paths{up});
}

TEST(BuiltText, KeepsConstantsAndBlanksTheRest) {
  EXPECT_EQ(built_text("format('ALTER TABLE %I ADD %1$s', t, 'x')", false), "ALTER TABLE __any__ ADD __any__");
  EXPECT_EQ(built_text("'DROP ' || 'TABLE ' || quote_ident(t) || '_old'", false), "DROP TABLE __any___old");
  EXPECT_EQ(built_text("$q$a 'b'$q$ || 'it''s ' || t", false), "a 'b'it's __any__");
}

TEST(Names, MatchByTheDialectsCaseRules) {
  EXPECT_EQ(Loaded(Dialect::Postgres, "CREATE TABLE \"Users\" (id int)").find("users"), nullptr);
  EXPECT_NE(Loaded(Dialect::Sqlite, "CREATE TABLE \"Users\" (id int)").find("uSERS"), nullptr);
  const Loaded mysql(Dialect::Mysql, "CREATE TABLE Users (a int); CREATE TABLE users (b int)");
  EXPECT_EQ(mysql.find("users")->name, "users");
  EXPECT_EQ(mysql.find("Users")->name, "Users");
  EXPECT_NE(mysql.find("USERS"), nullptr);
}

TEST(Locations, PointAtTheStatementAndTheColumn) {
  for (const Dialect dialect : {Dialect::Postgres, Dialect::Sqlite, Dialect::Mysql}) {
    const Loaded loaded(dialect, "\xEF\xBB\xBF-- +goose Up\r\n-- \xC3\xA9\r\nCREATE TABLE t (\r\n  secret int\r\n);");
    EXPECT_EQ(loaded.find("t")->location.text(), "CREATE TABLE t (");
    EXPECT_EQ(loaded.find("t")->columns[0]->location.text(), "secret");
  }
}

TEST(Limits, DeepAndCircularSchemasEnd) {
  const Loaded nested(Dialect::Mysql, "CREATE TABLE t (a int); CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW " +
                                          repeated("BEGIN ", 50'000) + repeated("END;", 50'000));
  EXPECT_FALSE(nested.find("t")->triggers.at(0).body.opaque);

  const Loaded circular(Dialect::Sqlite, "CREATE VIEW a AS SELECT * FROM b; CREATE VIEW b AS SELECT * FROM a;");
  EXPECT_TRUE(circular.find("a")->uncertain_columns);

  std::string doubling = "CREATE TABLE t (a int); CREATE PROCEDURE p0() DROP TABLE IF EXISTS u;";
  for (int i = 1; i <= 30; ++i) {
    const std::string call = "CALL p" + std::to_string(i - 1) + "();";
    doubling.append("CREATE PROCEDURE p")
        .append(std::to_string(i))
        .append("() BEGIN ")
        .append(repeated(call, 2))
        .append("END;");
  }
  EXPECT_TRUE(Loaded(Dialect::Mysql, doubling + "CALL p30();").find("t")->uncertain_writes);
}

TEST(Limits, WhatIsPassedOverLeavesLaterTablesInDoubt) {
  std::string script = "CREATE PROCEDURE p0() DROP TABLE IF EXISTS u;";
  for (int i = 1; i <= 40; ++i) script += fmt::format("CREATE PROCEDURE p{}() CALL p{}();", i, i - 1);
  script += "CALL p40(); CREATE TABLE t (a int); CREATE PROCEDURE widen() ALTER TABLE t ADD secret int; CALL widen();";
  EXPECT_TRUE(Loaded(Dialect::Mysql, script).find("t")->uncertain_columns);
}

TEST(Limits, ManyCallsThatLoadDataLeaveNoDoubt) {
  const Loaded loaded(Dialect::Postgres, "CREATE TABLE t (a int); CREATE PROCEDURE fill() LANGUAGE sql AS $$" +
                                             repeated("INSERT INTO t VALUES (1);", 50) + "$$;" +
                                             repeated("CALL fill();", 3000));
  EXPECT_TRUE(loaded.warnings.empty());
}

// Were each write to run them all again, they would soon do too much.
TEST(Limits, TriggersThatSetEachOtherOffRunOnlyWhileThatAddsSomething) {
  constexpr int tables = 1000;
  std::string script;
  for (int i = 0; i < tables; ++i) {
    script += fmt::format(
        "CREATE TABLE t{0} (a int); CREATE FUNCTION f{0}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        "ALTER TABLE t{0} ADD b int; ALTER TABLE t{0} ADD c int; INSERT INTO t{1} VALUES (1); END $$;"
        "CREATE TRIGGER g AFTER INSERT ON t{0} EXECUTE FUNCTION f{0}();",
        i, (i + 1) % tables);
  }
  const Loaded loaded(Dialect::Postgres, script + repeated("INSERT INTO t0 VALUES (1);", tables));
  EXPECT_TRUE(loaded.warnings.empty());
  EXPECT_EQ(loaded.find("t999")->columns.size(), 3);
}

// Only what spans several portions shows their order, their offsets, and what outlives their memory.
TEST(LargeScript, IsReplayedAsOneText) {
  std::string tables = "ALTER TABLE t999 ADD early int; CREATE TABLE t0 (id int PRIMARY KEY);\n";
  for (int i = 1; i < 1000; ++i) {
    tables += fmt::format("CREATE TABLE t{} (id varchar({}) PRIMARY KEY, up int REFERENCES t{} (id));\n", i, i, i - 1);
    tables += fmt::format("ALTER TABLE t{} ADD later int;\n", i - 1);
  }
  const Loaded loaded(Dialect::Postgres, tables);
  EXPECT_TRUE(loaded.warnings.empty());
  EXPECT_EQ(loaded.find("t999")->columns.at(2)->name, "early");
  for (int i = 1; i < 999; ++i) {
    const Relation& table = *loaded.find(fmt::format("t{}", i));
    EXPECT_EQ(table.columns.at(0)->declared_type, fmt::format("varchar({})", i));
    EXPECT_EQ(table.columns.at(2)->location.text(), "later");
    EXPECT_EQ(table.referenced_by.at(0).child->name, fmt::format("t{}", i + 1));
  }
  for (const std::string& undone : {"BEGIN;" + tables + "ROLLBACK;", "\\q\n" + tables}) {
    EXPECT_EQ(Loaded(Dialect::Postgres, "CREATE TABLE kept ();" + undone).catalog->relations().size(), 1);
  }
}

// Splices of the case files, which hold every kind of statement.
TEST(Damage, NeverCrashesAndWarnsInsideTheFile) {
  std::mt19937 random(1);
  for (const Dialect dialect : {Dialect::Postgres, Dialect::Sqlite, Dialect::Mariadb}) {
    const std::string name(dialect == Dialect::Mariadb ? "mysql" : name_of(dialect));
    const std::string cases = read_file("testdata/catalog/" + name + ".cases").value();
    for (int round = 0; round < 300; ++round) {
      std::string text = cases.substr(random() % cases.size(), 2000);
      for (int cut = 0; cut < 4; ++cut) {
        text.replace(random() % (text.size() + 1), random() % 12, cases.substr(random() % cases.size(), random() % 12));
      }
      const Loaded loaded(dialect, text);
      for (const Diagnostic& warning : loaded.warnings) EXPECT_LE(warning.location.span.end, text.size()) << text;
    }
  }
}

}  // namespace
}  // namespace guard::catalog
