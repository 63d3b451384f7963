#include "grammar/sql/builtins/builtins.h"

#include <gtest/gtest.h>

#include <initializer_list>

namespace guard::sql {
namespace {

using enum Dialect;
using Names = std::initializer_list<std::string_view>;

void expect_listed(Dialect dialect, bool harmless, Names names) {
  for (const std::string_view name : names) {
    const Builtin* function = find_function(dialect, name);
    ASSERT_NE(function, nullptr) << name_of(dialect) << " " << name;
    EXPECT_EQ(function->harmless, harmless) << name_of(dialect) << " " << name;
  }
}

TEST(Functions, OrdinaryOnesAreHarmless) {
  expect_listed(Postgres, true,
                {"abbrev", "coalesce", "current_date", "date_trunc", "gen_random_uuid", "generate_series", "jsonb_set",
                 "percentile_cont", "system", "timezone", "ts_rank", "xmltable", "xpath_exists"});
  expect_listed(Sqlite, true, {"abs", "bm25", "json_each", "like", "raise", "regexp", "strftime", "zeroblob"});
  for (const Dialect dialect : {Mysql, Mariadb}) {
    expect_listed(dialect, true,
                  {"abs", "char", "convert", "date_add", "get_format", "group_concat", "json_table", "match", "point",
                   "st_distance_sphere", "uuid", "weight_string", "yearweek"});
  }
}

TEST(Functions, ThoseThatReachPastTheirArgumentsAreDangerous) {
  expect_listed(Postgres, false,
                {"crosstab",         "current_setting",    "current_user", "dblink_exec", "lo_import",    "nextval",
                 "pg_advisory_lock", "pg_notify",          "pg_read_file", "pg_sleep",    "query_to_xml", "regclass",
                 "setseed",          "st_estimatedextent", "table_to_xml", "to_regclass", "ts_rewrite",   "ts_stat",
                 "version",          "xpath_table"});
  expect_listed(Sqlite, false,
                {"changes", "dbstat", "edit", "fsdir", "fts3_tokenizer", "load_extension", "optimize",
                 "pragma_table_info", "readfile", "rtreecheck", "writefile"});
  for (const Dialect dialect : {Mysql, Mariadb}) {
    expect_listed(dialect, false,
                  {"benchmark", "database", "found_rows", "get_lock", "last_insert_id", "load_file", "master_pos_wait",
                   "nextval", "sleep", "sys_exec", "user", "uuid_short"});
  }
}

TEST(Functions, AnotherEnginesNameIsNotBuiltIn) {
  EXPECT_EQ(find_function(Mysql, "nvl"), nullptr);
  EXPECT_EQ(find_function(Mariadb, "any_value"), nullptr);
  EXPECT_EQ(find_function(Sqlite, "now"), nullptr);
  EXPECT_EQ(find_function(Postgres, ""), nullptr);
  EXPECT_EQ(find_function(Postgres, "zzz"), nullptr);
}

TEST(Functions, GiveTheirColumnsAndTakeRows) {
  EXPECT_EQ(find_function(Postgres, "jsonb_each")->columns, "key value");
  EXPECT_EQ(find_function(Sqlite, "json_each")->columns, "key value type atom id parent fullkey path|json root");
  for (const std::string_view name : {"array_agg", "concat", "count", "record_out", "to_jsonb"}) {
    EXPECT_TRUE(find_function(Postgres, name)->takes_row) << name;
  }
  for (const std::string_view name : {"length", "mode", "name", "rank", "text"}) {
    EXPECT_FALSE(find_function(Postgres, name)->takes_row) << name;
  }
}

TEST(Extensions, AreNotBuiltInSoThatPatternsMatchThem) {
  EXPECT_EQ(find_function(Postgres, "similarity"), nullptr);
  EXPECT_EQ(find_extension_members("similarity").front().extension, "pg_trgm");
  EXPECT_EQ(find_extension_members("<=>").size(), 2U);
  EXPECT_TRUE(find_extension_members("dblink").empty());
  EXPECT_FALSE(is_postgres_operator("<<->"));
  EXPECT_TRUE(is_postgres_operator("->>"));
}

TEST(Types, HaveTheKindOfTheirValues) {
  EXPECT_EQ(find_type(Postgres, "serial"), TypeKind::Integer);
  EXPECT_EQ(find_type(Postgres, "double precision"), TypeKind::Float);
  EXPECT_EQ(find_type(Postgres, "int4range"), TypeKind::Any);
  EXPECT_EQ(find_type(Postgres, "pg_authid"), std::nullopt);
  EXPECT_EQ(find_type(Mysql, "unsigned"), TypeKind::Integer);
  EXPECT_EQ(find_type(Mysql, "json"), TypeKind::Json);
  EXPECT_EQ(find_type(Sqlite, "floating point"), TypeKind::Integer);
  EXPECT_EQ(find_type(Sqlite, "native character"), TypeKind::Text);
  EXPECT_EQ(find_type(Sqlite, "datetime"), TypeKind::Any);
}

TEST(Types, ThoseThatReadTheCatalogsAreKnown) {
  for (const std::string_view name : {"regclass", "_regclass", "regrole", "regprocedure", "aclitem"}) {
    EXPECT_TRUE(is_catalog_type(Postgres, name)) << name;
  }
  for (const std::string_view name : {"regconfig", "region", "text", "_"}) {
    EXPECT_FALSE(is_catalog_type(Postgres, name)) << name;
  }
  EXPECT_FALSE(is_catalog_type(Sqlite, "regclass"));
}

TEST(SystemRelations, AreToldFromAnApplicationsTables) {
  struct Case {
    Dialect dialect;
    std::string_view schema, name;
    bool system;
  };
  for (const Case& each : std::initializer_list<Case>{
           {Postgres, "", "pg_authid", true},
           {Postgres, "", "pg_stat_io", true},
           {Postgres, "public", "pg_stat_statements", true},
           {Postgres, "pg_toast", "pg_toast_1260", true},
           {Postgres, "information_schema", "columns", true},
           {Postgres, "", "pg_search_documents", false},
           {Postgres, "public", "pg_class", false},
           {Postgres, "", "columns", false},
           {Sqlite, "main", "sqlite_master", true},
           {Sqlite, "", "pragma_table_list", true},
           {Sqlite, "", "dbstat", true},
           {Sqlite, "", "json_each", false},
           {Mysql, "sys", "session", true},
           {Mariadb, "mysql", "global_priv", true},
           {Mariadb, "", "user", false},
       }) {
    EXPECT_EQ(is_system_relation(each.dialect, each.schema, each.name), each.system) << each.schema << "." << each.name;
  }
}

}  // namespace
}  // namespace guard::sql
