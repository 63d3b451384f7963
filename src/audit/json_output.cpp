#include "src/audit/json_output.h"

#include <simdjson.h>

#include <nlohmann/json.hpp>

#include "src/audit/words.h"
#include "src/base/ordered_batches.h"
#include "src/compile/json_writer.h"

namespace guard::audit {
namespace {

using compile::JsonWriter;

template <class T>
std::optional<T> null_unless(bool stated, T value) {
  return stated ? std::optional(std::move(value)) : std::nullopt;
}

// An object with the members that `write_members` gives, and a line break.
std::string json_line(auto write_members) {
  JsonWriter json(JsonWriter::Charset::Ascii);
  json.object([&] { write_members(json); });
  json.raw("\n");
  return std::string(json.text());
}

// An array with an object for each item. An absent list is empty.
template <class T, class WriteMembers>
void write_objects(JsonWriter& json, const List<T>* items, WriteMembers write_members) {
  if (items == nullptr) return json.raw("[]");
  json.array(*items, [&](const T* item) { json.object([&] { write_members(json, *item); }); });
}

void write_scalar(JsonWriter& json, const manifest::Scalar& scalar) {
  switch (scalar.kind()) {
    case manifest::ScalarKind::String:
      return json.value(view(scalar.text()));
    case manifest::ScalarKind::Integer:
      return json.value(scalar.integer());
    case manifest::ScalarKind::Number:
      return json.value(scalar.number());
    case manifest::ScalarKind::Boolean:
      return json.value(scalar.boolean());
  }
}

void write_param(JsonWriter& json, const manifest::Param& param) {
  json.key("name").value(view(param.name()));
  json.key("type").value(param.list() ? "array" : name_of(param.type()));
  if (param.list()) json.key("items").value(name_of(param.type()));
  json.key("required").value(param.required());
  if (param.pinned() != nullptr) json.key("pinned").array(sources_of(param.pinned()));
  if (param.default_value() != nullptr) write_scalar(json.key("default"), *param.default_value());
  if (param.minimum() != nullptr) write_scalar(json.key("minimum"), *param.minimum());
  if (param.maximum() != nullptr) write_scalar(json.key("maximum"), *param.maximum());
  if (param.one_of() != nullptr) {
    json.key("one_of").array(*param.one_of(), [&](const manifest::Scalar* choice) { write_scalar(json, *choice); });
  }
  if (param.max_length() >= 0) json.key("max_length").value(param.max_length());
  if (param.min_items() >= 0) json.key("min_items").value(param.min_items());
  if (param.max_items() >= 0) json.key("max_items").value(param.max_items());
  if (param.format() != manifest::Format::None) json.key("format").value(name_of(param.format()));
  if (param.reject_empty()) json.key("reject_empty").value(true);
}

void write_column(JsonWriter& json, const manifest::ReachedColumn& column) {
  json.key("name").value(name_of(column));
  json.key("operations").array(names_of(column.operations()));
  json.key("certain").value(!column.uncertain());
  json.key("routes").array(strings_of(column.routes()));
}

void write_table(JsonWriter& json, const manifest::ReachedTable& table, const manifest::Tool& tool) {
  json.key("name").value(name_of(table));
  json.key("view").value(table.view());
  json.key("operations").array(names_of(table.operations()));
  json.key("direct").value(table.direct_operations() != Operations::NONE);
  json.key("routes").array(strings_of(table.routes()));
  write_objects(json.key("columns"), table.columns(), write_column);
  write_objects(json.key("scopes"), table.scopes(), [&](JsonWriter& out, const manifest::Scope& scope) {
    out.key("column").value(view(scope.column()));
    out.key("param").value(view(tool.params()->Get(scope.param())->name()));
  });
}

void write_routine(JsonWriter& json, const manifest::Routine& routine) {
  json.key("name").value(view(routine.name()));
  json.key("builtin").value(routine.builtin());
  json.key("trusted").value(routine.trusted());
}

void write_result_column(JsonWriter& json, const manifest::ResultColumn& column) {
  json.key("name").value(view(column.name()));
  json.key("type").value(name_of(manifest::kind_of(column.type())));
  json.key("array").value(column.array());
  json.key("nullable").value(column.nullable());
}

// Anyone can make a manifest, so its text is copied only if it is one JSON value, in visible ASCII.
void write_schema(JsonWriter& json, std::string_view text, simdjson::dom::parser& parser) {
  if (parser.parse(text.data(), text.size()).error() != simdjson::SUCCESS) return json.value(std::nullopt);
  uint8_t invisible = 0;
  for (const char c : text) invisible |= static_cast<uint8_t>(c < ' ' || c > '~');
  if (invisible == 0) return json.raw(text);
  json.raw(nlohmann::ordered_json::parse(text).dump(-1, ' ', true));
}

void write_tool(JsonWriter& json, const manifest::Tool& tool, simdjson::dom::parser& parser) {
  json.key("name").value(view(tool.name()));
  json.key("description").value(view(tool.description()));
  json.key("statement").value(view(tool.statement()));
  json.key("writes").value(tool.writes());
  json.key("locks_rows").value(tool.locks_rows());
  json.key("destructive").value(tool.destructive());
  json.key("max_rows").value(tool.max_rows());
  json.key("max_writes").value(tool.max_writes());
  write_objects(json.key("params"), tool.params(), write_param);
  write_objects(json.key("tables"), tool.tables(),
                [&](JsonWriter& out, const manifest::ReachedTable& table) { write_table(out, table, tool); });
  write_objects(json.key("functions"), tool.functions(), write_routine);
  write_objects(json.key("triggers"), tool.triggers(), write_routine);
  write_objects(json.key("result"), tool.result(), write_result_column);
  json.key("result_complete").value(tool.result_complete());
  write_schema(json.key("input_schema"), view(tool.input_schema()), parser);
  write_schema(json.key("output_schema"), view(tool.output_schema()), parser);
}

void write_limits(JsonWriter& json, const manifest::Limits& limits) {
  const auto stated = [](uint64_t value) { return null_unless(value != 0, value); };
  json.key("max_bytes").value(limits.max_bytes());
  json.key("statement_timeout_ms").value(limits.statement_timeout_ms());
  json.key("idempotency_window_ms").value(stated(limits.idempotency_window_ms()));
  json.key("max_concurrent").value(stated(limits.max_concurrent()));
  json.key("pool_max").value(stated(limits.pool_max()));
  json.key("pool_idle_timeout_ms").value(stated(limits.pool_idle_timeout_ms()));
  json.key("rate_limit").value(null_unless(limits.rate_count() != 0, rate_text(limits)));
}

void write_exposed_table(JsonWriter& json, const manifest::ExposedTable& table) {
  json.key("name").value(qualified(table.schema(), table.name()));
  write_objects(json.key("columns"), table.columns(), [](JsonWriter& out, const manifest::ExposedColumn& column) {
    out.key("name").value(view(column.name()));
    out.key("type").value(view(column.type()));
    out.key("nullable").value(column.nullable());
  });
  json.key("primary_key").array(strings_of(table.primary_key()));
}

void write_server(JsonWriter& json, const Subject& subject) {
  const manifest::Manifest& manifest = *subject.manifest;
  json.key("name").value(view(manifest.name()));
  json.key("dialect").value(null_unless(manifest.dsn()->size() > 0, name_of(manifest::dialect_of(manifest.engine()))));
  json.key("digest").value(subject.manifest.digest());
  json.key("checked_against_schema").value(manifest.checked_against_schema());
  json.key("database").array(sources_of(manifest.dsn()));
  json.key("limits").object([&] { write_limits(json, *manifest.limits()); });
  json.key("redactions").array(redactions_of(manifest));
  json.key("denied_keys").array(strings_of(manifest.denied_keys()));
  if (manifest.exposed_tables() == nullptr) {
    json.key("exposed_tables").value(std::nullopt);
  } else {
    write_objects(json.key("exposed_tables"), manifest.exposed_tables(), write_exposed_table);
  }
  json.key("withheld").array(withheld_of(manifest));
  json.key("other_tools").array(strings_of(manifest.omitted_tools()));
  json.key("unenforced_guards").array(subject.foreign_guards);
}

void write_reacher(JsonWriter& json, const Reacher& found) {
  json.key("tool").value(found.tool);
  json.key("reaches").value(found.reaches);
  json.key("operations").array(names_of(found.operations));
  json.key("certain").value(found.certain);
  json.key("routes").array(found.routes);
}

void write_change(JsonWriter& json, const Change& change) {
  json.key("verdict").value(name_of(change.verdict));
  json.key("tool").value(null_unless(!change.tool.empty(), change.tool));
  json.key("kind").value(change.kind);
  json.key("subject").value(change.subject);
  json.key("message").value(change.message());
  if (!change.sql) return;
  json.key("before").value(change.sql->before);
  json.key("after").value(change.sql->after);
}

}  // namespace

void print_json(const Subject& subject, Print print) {
  JsonWriter head(JsonWriter::Charset::Ascii);
  head.raw("{");
  write_server(head, subject);
  head.key("tools").raw("[");
  print(head.text());

  const Tools tools = tools_of(*subject.manifest);
  const auto a_line_each = [&](std::span<const manifest::Tool* const> batch) {
    JsonWriter json(JsonWriter::Charset::Ascii);
    simdjson::dom::parser parser;
    for (const manifest::Tool* tool : batch) {
      json.raw(tool == tools.front() ? "\n" : ",\n");
      json.object([&] { write_tool(json, *tool, parser); });
    }
    return json;
  };
  for_batches_in_order(tools, tools_per_batch, a_line_each, [&](const JsonWriter& lines) { print(lines.text()); });
  print("]}\n");
}

std::string to_json(const Reachers& reachers) {
  return json_line([&](JsonWriter& json) {
    json.key("target").value(reachers.target);
    json.key("checked_against_schema").value(reachers.checked_against_schema);
    json.key("tools").array(reachers.found,
                            [&](const Reacher& found) { json.object([&] { write_reacher(json, found); }); });
  });
}

std::string to_json(const Diff& diff) {
  return json_line([&](JsonWriter& json) {
    json.key("widened").value(diff.count(Verdict::Widened) > 0);
    json.key("changes").array(diff.changes,
                              [&](const Change& change) { json.object([&] { write_change(json, change); }); });
    json.key("not_compared").array(diff.not_compared);
  });
}

}  // namespace guard::audit
