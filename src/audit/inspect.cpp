#include "src/audit/inspect.h"

#include <fmt/core.h>

#include <map>

#include "src/audit/grid.h"
#include "src/audit/statement_text.h"
#include "src/audit/words.h"
#include "src/base/counted.h"
#include "src/base/ordered_batches.h"
#include "src/report/printable.h"

namespace guard::audit {
namespace {

using manifest::has;

std::string mark_of(const manifest::ReachedTable& table) {
  std::string mark;
  if (has(table.operations(), Operations::Read)) mark += 'R';
  if (has_write(table.operations())) mark += 'W';
  if (has(table.operations(), Operations::Lock)) mark += 'L';
  return table.direct_operations() == Operations::NONE ? "(" + mark + ")" : mark;
}

// For each table, the mark of each tool that reaches it.
using Marks = std::map<std::string, std::map<std::string_view, std::string>>;

std::string matrix_block(Marks::const_iterator begin, Marks::const_iterator end) {
  const auto width = static_cast<size_t>(std::distance(begin, end));
  std::vector<Row> rows = {{"tool"}};
  std::map<std::string_view, Row> by_tool;
  for (auto table = begin; table != end; ++table) {
    for (const auto& [tool, mark] : table->second) {
      by_tool.try_emplace(tool, width + 1, ".").first->second[rows[0].size()] = mark;
    }
    rows[0].push_back(table->first);
  }
  for (auto& [tool, row] : by_tool) {
    row[0] = tool;
    rows.push_back(std::move(row));
  }
  return aligned(rows) + "\n";
}

// Many tables go in several blocks, each with only the tools that reach them.
std::string matrix(const manifest::Manifest& manifest) {
  constexpr size_t block_cells = 90;
  Marks marks;
  for (const manifest::Tool* tool : *manifest.tools()) {
    for (const manifest::ReachedTable* table : *tool->tables()) {
      marks[name_of(*table)][view(tool->name())] = mark_of(*table);
    }
  }
  if (marks.empty()) return {};
  std::string text;
  auto block = marks.cbegin();
  size_t cells = 0;
  for (auto table = block; table != marks.cend(); ++table) {
    const size_t width = report::cell_width(table->first) + 2;
    if (cells > 0 && cells + width > block_cells) {
      text += matrix_block(std::exchange(block, table), table);
      cells = 0;
    }
    cells += width;
  }
  return text + matrix_block(block, marks.cend()) +
         "R read, W write, L row lock, ( ) only through a view, function, trigger or cascade\n\n";
}

std::string param_text(const manifest::Param& param) {
  std::vector<std::string> facts = {type_of(param)};
  const auto count = [&](std::string_view name, int64_t value) {
    if (value >= 0) facts.push_back(fmt::format("{} {}", name, value));
  };
  const auto scalar = [&](std::string_view name, const manifest::Scalar* value) {
    if (value != nullptr) facts.push_back(fmt::format("{} {}", name, text_of(*value)));
  };
  if (param.pinned() != nullptr) facts.push_back("pinned to " + joined(sources_of(param.pinned()), " or "));
  if (param.required()) facts.emplace_back("required");
  scalar("default", param.default_value());
  scalar("minimum", param.minimum());
  scalar("maximum", param.maximum());
  count("max-length", param.max_length());
  count("min-items", param.min_items());
  count("max-items", param.max_items());
  if (param.format() != manifest::Format::None) facts.emplace_back(name_of(param.format()));
  if (param.one_of() != nullptr) facts.push_back("one of " + joined(choices_of(param), " "));
  if (param.reject_empty()) facts.emplace_back("not empty");
  return fmt::format("{}: {}", view(param.name()), joined(facts));
}

void add_table_rows(std::vector<Row>& rows, const manifest::Tool& tool, const manifest::ReachedTable& table) {
  std::map<std::string, std::vector<std::string>> columns_by_operation;
  for (const manifest::ReachedColumn* column : *table.columns()) {
    for (const std::string& operation : names_of(column->operations())) {
      columns_by_operation[operation].push_back(name_of(*column) + (column->uncertain() ? "?" : ""));
    }
  }
  const std::string routes = joined(strings_of(table.routes()));
  for (const std::string& operation : names_of(table.operations())) {
    std::string text = name_of(table);
    const std::vector<std::string>& columns = columns_by_operation[operation];
    if (!columns.empty()) text += " (" + joined(columns) + ")";
    if (!routes.empty())
      text += (table.direct_operations() == Operations::NONE ? " through " : ", also through ") + routes;
    rows.push_back({operation, text});
  }
  if (table.scopes() == nullptr) return;
  for (const manifest::Scope* scope : *table.scopes()) {
    rows.push_back({"scope", fmt::format("{}.{} = {}", name_of(table), view(scope->column()),
                                         view(tool.params()->Get(scope->param())->name()))});
  }
}

void add_routine_row(std::vector<Row>& rows, const char* label, const List<manifest::Routine>& routines) {
  std::vector<std::string> names;
  for (const manifest::Routine* routine : routines) {
    names.push_back(routine->name()->str() + (routine->trusted() ? " (on trust)" : ""));
  }
  if (!names.empty()) rows.push_back({label, joined(names)});
}

std::string tool_text(const manifest::Tool& tool) {
  std::vector<Row> rows;
  for (std::string& line : lines_of(view(tool.statement())))
    rows.push_back({rows.empty() ? "sql" : "", std::move(line)});
  for (const manifest::Param* param : *tool.params()) rows.push_back({"param", param_text(*param)});
  for (const manifest::ReachedTable* table : *tool.tables()) add_table_rows(rows, tool, *table);
  add_routine_row(rows, "calls", *tool.functions());
  add_routine_row(rows, "fires", *tool.triggers());
  std::vector<std::string> limits;
  if (tool.returns_rows()) limits.push_back(fmt::format("max-rows {}", tool.max_rows()));
  if (tool.writes()) limits.push_back(fmt::format("max-writes {}", tool.max_writes()));
  rows.push_back({"limits", joined(limits)});
  return report::printable(view(tool.name())) + "\n" + aligned(rows, "  ") + "\n";
}

std::string server_text(const Subject& subject) {
  const manifest::Manifest& manifest = *subject.manifest;
  const manifest::Limits& limits = *manifest.limits();
  std::vector<Row> rows;
  const auto add = [&](const char* label, bool stated, const std::string& text) {
    if (stated && !text.empty()) rows.push_back({label, text});
  };
  add("database", true, joined(sources_of(manifest.dsn()), " or "));
  add("max-bytes", true, std::to_string(limits.max_bytes()));
  add("statement-timeout", true, duration_text(limits.statement_timeout_ms()));
  add("idempotency-window", limits.idempotency_window_ms() > 0, duration_text(limits.idempotency_window_ms()));
  add("max-concurrent", limits.max_concurrent() > 0, std::to_string(limits.max_concurrent()));
  add("pool max", limits.pool_max() > 0, std::to_string(limits.pool_max()));
  add("rate-limit", limits.rate_count() > 0, rate_text(limits));
  add("redact", true, joined(redactions_of(manifest)));
  add("denied JSON keys", true, joined(strings_of(manifest.denied_keys())));
  if (manifest.exposed_tables() != nullptr) {
    add("expose-schema", true, counted(manifest.exposed_tables()->size(), "table"));
  }
  add("withheld", true, joined(withheld_of(manifest)));
  add("not SQL", true, joined(strings_of(manifest.omitted_tools())));
  add("not enforced", true, joined(subject.foreign_guards));
  add("digest", true, subject.manifest.digest());
  return aligned(rows);
}

}  // namespace

void print_text(const Subject& subject, Print print) {
  const manifest::Manifest& manifest = *subject.manifest;
  std::string text =
      fmt::format("{}: {}", report::printable(view(manifest.name())), counted(manifest.tools()->size(), "SQL tool"));
  if (manifest.tools()->size() > 0) {
    text += fmt::format(" on {}, {}", name_of(manifest::dialect_of(manifest.engine())),
                        manifest.checked_against_schema()
                            ? "checked against a schema"
                            : "checked without a schema: views and triggers are not traced, and ? marks a guess");
  }
  print(text + "\n\n" + matrix(manifest));
  const auto describe = [](std::span<const manifest::Tool* const> tools) {
    std::string descriptions;
    for (const manifest::Tool* tool : tools) descriptions += tool_text(*tool);
    return descriptions;
  };
  for_batches_in_order(tools_of(manifest), tools_per_batch, describe, print);
  print(server_text(subject));
}

}  // namespace guard::audit
