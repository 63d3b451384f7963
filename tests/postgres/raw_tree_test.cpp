// Our copy of the library's tree depends on PostgreSQL's headers agreeing with the library. Its public JSON does not.

#include "grammar/sql/postgres/raw_tree.h"

#include <gtest/gtest.h>
#include <pg_query.h>
#include <simdjson.h>

#include <filesystem>

#include "grammar/sql/ddl/postgres/splitter.h"
#include "src/base/files.h"

namespace guard::sql::postgres {
namespace {

using Json = simdjson::dom::element;

void expect_same(const Raw& ours, Json theirs, const std::string& path);

void expect_same_object(const Raw& ours, simdjson::dom::object theirs, const std::string& path) {
  size_t keys = 0;
  int64_t location = 0;
  for (const auto [key, value] : theirs) {
    if (key == "location" && value.get(location) == simdjson::SUCCESS) continue;
    if (key == "source" && ours["colno"].number() > 1) continue;  // the first target alone holds it
    if (value.is_bool() && !value.get_bool().value()) continue;
    ++keys;
    ASSERT_TRUE(ours[key]) << path << "." << key;
    expect_same(ours[key], value, path + "." + std::string(key));
  }
  // The JSON prints a negative Integer as it prints zero.
  if (keys == 0 && ours["ival"].number() < 0) ++keys;
  EXPECT_EQ(ours.size(), keys) << path;
  EXPECT_EQ(ours.location(), location) << path;
}

void expect_same(const Raw& ours, Json theirs, const std::string& path) {
  if (theirs.is_object()) {
    expect_same_object(ours, theirs.get_object(), path);
  } else if (theirs.is_array()) {
    ASSERT_EQ(ours.size(), theirs.get_array().size()) << path;
    auto item = ours.begin();
    for (const Json each : theirs.get_array()) {
      expect_same(*item, each, path + "[]");
      ++item;
    }
  } else if (theirs.is_string()) {
    EXPECT_EQ(ours.text(), theirs.get_string().value()) << path;
  } else if (theirs.is_bool()) {
    EXPECT_EQ(ours.flag(), theirs.get_bool().value()) << path;
  } else {
    EXPECT_EQ(ours.number(), std::min<int64_t>(theirs.get_int64().value(), INT32_MAX)) << path;
  }
}

// Gives how many of the script's statements the grammar takes, and how many it has.
std::pair<int, int> compare_statements(const std::string& file) {
  const std::string script = read_file(file).value();
  simdjson::dom::parser json;
  Arena arena;
  int parsed = 0;
  int all = 0;
  Splitter splitter(script);
  for (; const std::optional<Piece> piece = splitter.next(); ++all) {
    const std::string text(piece->text);
    const PgQueryParseResult result = pg_query_parse(text.c_str());
    if (result.error == nullptr) {
      SCOPED_TRACE(text);
      expect_same(RawTree(text, arena).statements(), json.parse(std::string(result.parse_tree))["stmts"].value(),
                  "stmts");
      ++parsed;
    }
    pg_query_free_parse_result(result);
  }
  return {parsed, all};
}

TEST(RawTree, EveryKindOfNodeIsAsInTheLibrarysJson) {
  const auto [parsed, all] = compare_statements(GUARD_TESTDATA "/syntax/postgres_nodes.sql");
  EXPECT_GT(parsed, 100);
  EXPECT_EQ(parsed, all);
}

TEST(RawTree, EveryScriptOfOursIsAsInTheLibrarysJson) {
  int parsed = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(GUARD_TESTDATA)) {
    if (entry.path().extension() == ".sql") parsed += compare_statements(entry.path()).first;
  }
  EXPECT_GT(parsed, 300);
}

TEST(RawTree, AKeyThatWasNotReadIsRefused) {
  Arena arena;
  const RawTree tree("SELECT WHERE a", arena);
  const Raw& node = tree.statements().at(0)["stmt"];
  node.fields().ignore({"limitOption", "op"});
  EXPECT_THROW(node.expect_all_read(), Refusal);
  node.fields()["whereClause"].ignore();
  EXPECT_NO_THROW(node.expect_all_read());
}

TEST(RawTree, OutlivesALaterParse) {
  Arena arena;
  const RawTree first("LISTEN first", arena);
  const RawTree second("LISTEN second", arena);
  EXPECT_EQ(first.statements().at(0)["stmt"].fields()["conditionname"].text(), "first");
  EXPECT_EQ(second.statements().at(0)["stmt"].fields()["conditionname"].text(), "second");
}

TEST(RawTree, KeepsOnlyUtf8) {
  Arena arena;
  EXPECT_NO_THROW(RawTree("SELECT /* caf\xE9 */ 1", arena));
  for (const char* text : {"SELECT 'caf\xE9'", "SELECT caf\xE9", R"(SELECT E'\xE9')", R"(SELECT U&'\D800')"}) {
    EXPECT_THROW(RawTree(text, arena), Refusal) << text;
  }
}

}  // namespace
}  // namespace guard::sql::postgres
