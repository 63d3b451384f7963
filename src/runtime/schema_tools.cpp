#include "src/runtime/schema_tools.h"

#include <fmt/core.h>

#include <algorithm>

#include "src/base/text.h"
#include "src/runtime/json_text.h"

namespace guard {
namespace {

using manifest::ExposedTable;
using manifest::view;

std::string full_name(const ExposedTable& table) {
  return table.schema()->size() == 0 ? table.name()->str()
                                     : fmt::format("{}.{}", view(table.schema()), view(table.name()));
}

// Shaped as a read's result, so that callers need only one reader.
template <class Items, class RowOf>
Answer as_rows(const manifest::Manifest& manifest, std::string_view columns, const Items& items, RowOf row_of) {
  const size_t frame_bytes = columns.size() + std::string_view(R"({"truncated":false,"columns":,"rows":[,]})").size();
  Answer answer;
  std::string rows;
  for (const auto* item : items) {
    const std::string row = row_of(*item);
    answer.truncated = frame_bytes + rows.size() + row.size() > manifest.limits()->max_bytes();
    if (answer.truncated) break;
    rows.append(answer.rows++ == 0 ? "" : ",").append(row);
  }
  answer.json = fmt::format(R"({{"truncated":{},"columns":{},"rows":[{}]}})", answer.truncated, columns, rows);
  return answer;
}

Outcome list_tables(const manifest::Manifest& manifest, Arguments arguments) {
  if (const auto none = string_arguments({}, arguments); !none) return tl::unexpected(none.error());
  return as_rows(manifest, R"(["name","kind"])", *manifest.exposed_tables(), [](const ExposedTable& table) {
    return fmt::format(R"({{"name":{},"kind":"{}"}})", json_string(full_name(table)), table.view() ? "view" : "table");
  });
}

const ExposedTable* find_table(const manifest::Manifest& manifest, std::string_view wanted) {
  const std::string_view default_schema =
      manifest.search_path()->size() > 0 ? view(manifest.search_path()->Get(0)) : "";
  const ExposedTable* close_match = nullptr;
  for (const ExposedTable* table : *manifest.exposed_tables()) {
    const std::string name = full_name(*table);
    if (name == wanted) return table;
    if (equal_ignoring_ascii_case(name, wanted) || wanted == fmt::format("{}.{}", default_schema, name)) {
      close_match = table;
    }
  }
  return close_match;
}

Outcome describe_table(const manifest::Manifest& manifest, Arguments arguments) {
  const auto given = string_arguments(std::array<std::string_view, 1>{"table"}, arguments);
  if (!given) return tl::unexpected(given.error());
  if (!given->front()) return fail(ErrorCode::InvalidArgument, "argument `table` is required");
  const ExposedTable* table = find_table(manifest, *given->front());
  if (table == nullptr) return fail(ErrorCode::InvalidArgument, "there is no such table; list_tables gives the names");

  const auto& key = *table->primary_key();
  return as_rows(manifest, R"(["name","type","nullable","primary_key"])", *table->columns(),
                 [&](const manifest::ExposedColumn& column) {
                   const std::string_view name = view(column.name());
                   return fmt::format(
                       R"({{"name":{},"type":{},"nullable":{},"primary_key":{}}})", json_string(name),
                       json_string(view(column.type())), column.nullable(),
                       std::any_of(key.begin(), key.end(), [&](const auto* part) { return view(part) == name; }));
                 });
}

constexpr std::array tools = std::to_array<SchemaTool>({
    {"describe_table", "Describe table", "Lists a table's columns, with their types and its primary key.",
     R"({"type":"object","properties":{"table":{"type":"string","description":"A name from list_tables"}},)"
     R"("required":["table"],"additionalProperties":false})",
     R"({"type":"object","properties":{"truncated":{"type":"boolean"},"columns":{"type":"array"},)"
     R"("rows":{"type":"array","items":{"type":"object","properties":{"name":{"type":"string"},)"
     R"("type":{"type":"string"},"nullable":{"type":"boolean"},"primary_key":{"type":"boolean"}}}}}})",
     describe_table},
    {"list_tables", "List tables", "Lists the database's tables and views.",
     R"({"type":"object","properties":{},"additionalProperties":false})",
     R"({"type":"object","properties":{"truncated":{"type":"boolean"},"columns":{"type":"array"},)"
     R"("rows":{"type":"array","items":{"type":"object","properties":{"name":{"type":"string"},)"
     R"("kind":{"enum":["table","view"]}}}}}})",
     list_tables},
});

}  // namespace

std::span<const SchemaTool> schema_tools(const manifest::Manifest& manifest) {
  return std::span(tools).first(manifest.exposed_tables() == nullptr ? 0 : tools.size());
}

}  // namespace guard
