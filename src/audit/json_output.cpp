#include "src/audit/json_output.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "src/audit/words.h"
#include "src/base/parallel.h"

namespace guard::audit {
namespace {

using Json = nlohmann::ordered_json;

// In ASCII, so that no name can act on the terminal that shows it.
std::string line_of(const Json& json) { return json.dump(-1, ' ', true, Json::error_handler_t::replace); }

// An absent list is empty.
template <class T, class Convert>
Json each(const List<T>* items, Convert convert) {
  Json array = Json::array();
  if (items == nullptr) return array;
  for (const T* item : *items) array.push_back(convert(*item));
  return array;
}

Json scalar_json(const manifest::Scalar& scalar) {
  switch (scalar.kind()) {
    case manifest::ScalarKind::String:
      return view(scalar.text());
    case manifest::ScalarKind::Integer:
      return scalar.integer();
    case manifest::ScalarKind::Number:
      return scalar.number();
    case manifest::ScalarKind::Boolean:
      break;
  }
  return scalar.boolean();
}

Json param_json(const manifest::Param& param) {
  Json json = {{"name", view(param.name())}, {"type", param.list() ? "array" : name_of(param.type())}};
  if (param.list()) json["items"] = name_of(param.type());
  json["required"] = param.required();
  if (param.pinned() != nullptr) json["pinned"] = sources_of(param.pinned());
  if (param.default_value() != nullptr) json["default"] = scalar_json(*param.default_value());
  if (param.minimum() != nullptr) json["minimum"] = scalar_json(*param.minimum());
  if (param.maximum() != nullptr) json["maximum"] = scalar_json(*param.maximum());
  if (param.one_of() != nullptr) json["one_of"] = each(param.one_of(), scalar_json);
  if (param.max_length() >= 0) json["max_length"] = param.max_length();
  if (param.min_items() >= 0) json["min_items"] = param.min_items();
  if (param.max_items() >= 0) json["max_items"] = param.max_items();
  if (param.format() != manifest::Format::None) json["format"] = name_of(param.format());
  if (param.reject_empty()) json["reject_empty"] = true;
  return json;
}

Json column_json(const manifest::ReachedColumn& column) {
  return {{"name", name_of(column)},
          {"operations", names_of(column.operations())},
          {"certain", !column.uncertain()},
          {"routes", strings_of(column.routes())}};
}

Json table_json(const manifest::ReachedTable& table, const manifest::Tool& tool) {
  const auto scope_json = [&](const manifest::Scope& scope) {
    return Json{{"column", view(scope.column())}, {"param", view(tool.params()->Get(scope.param())->name())}};
  };
  return {{"name", name_of(table)},
          {"view", table.view()},
          {"operations", names_of(table.operations())},
          {"direct", table.direct_operations() != Operations::NONE},
          {"routes", strings_of(table.routes())},
          {"columns", each(table.columns(), column_json)},
          {"scopes", each(table.scopes(), scope_json)}};
}

Json routine_json(const manifest::Routine& routine) {
  return {{"name", view(routine.name())}, {"builtin", routine.builtin()}, {"trusted", routine.trusted()}};
}

Json result_json(const manifest::ResultColumn& column) {
  return {{"name", view(column.name())},
          {"type", name_of(manifest::kind_of(column.type()))},
          {"array", column.array()},
          {"nullable", column.nullable()}};
}

Json schema_json(const flatbuffers::String* text) {
  Json schema = Json::parse(view(text), nullptr, false);
  return schema.is_discarded() ? Json() : schema;
}

Json tool_json(const manifest::Tool& tool) {
  return {{"name", view(tool.name())},
          {"description", view(tool.description())},
          {"statement", view(tool.statement())},
          {"writes", tool.writes()},
          {"locks_rows", tool.locks_rows()},
          {"destructive", tool.destructive()},
          {"max_rows", tool.max_rows()},
          {"max_writes", tool.max_writes()},
          {"params", each(tool.params(), param_json)},
          {"tables", each(tool.tables(), [&](const manifest::ReachedTable& table) { return table_json(table, tool); })},
          {"functions", each(tool.functions(), routine_json)},
          {"triggers", each(tool.triggers(), routine_json)},
          {"result", each(tool.result(), result_json)},
          {"result_complete", tool.result_complete()},
          {"input_schema", schema_json(tool.input_schema())},
          {"output_schema", schema_json(tool.output_schema())}};
}

Json limits_json(const manifest::Limits& limits) {
  const auto stated = [](uint64_t value) { return value == 0 ? Json() : Json(value); };
  return {{"max_bytes", limits.max_bytes()},
          {"statement_timeout_ms", limits.statement_timeout_ms()},
          {"idempotency_window_ms", stated(limits.idempotency_window_ms())},
          {"max_concurrent", stated(limits.max_concurrent())},
          {"pool_max", stated(limits.pool_max())},
          {"pool_idle_timeout_ms", stated(limits.pool_idle_timeout_ms())},
          {"rate_limit", limits.rate_count() == 0 ? Json() : Json(rate_text(limits))}};
}

Json exposed_json(const manifest::ExposedTable& table) {
  const auto column_json = [](const manifest::ExposedColumn& column) {
    return Json{{"name", view(column.name())}, {"type", view(column.type())}, {"nullable", column.nullable()}};
  };
  return {{"name", qualified(table.schema(), table.name())},
          {"columns", each(table.columns(), column_json)},
          {"primary_key", strings_of(table.primary_key())}};
}

}  // namespace

std::string to_json(const Subject& subject) {
  const manifest::Manifest& manifest = *subject.manifest;
  const auto* exposed = manifest.exposed_tables();
  std::string text = line_of(
      {{"name", view(manifest.name())},
       {"dialect", manifest.dsn()->size() == 0 ? Json() : Json(name_of(manifest::dialect_of(manifest.engine())))},
       {"digest", subject.manifest.digest()},
       {"checked_against_schema", manifest.checked_against_schema()},
       {"database", sources_of(manifest.dsn())},
       {"limits", limits_json(*manifest.limits())},
       {"redactions", redactions_of(manifest)},
       {"denied_keys", strings_of(manifest.denied_keys())},
       {"exposed_tables", exposed == nullptr ? Json() : each(exposed, exposed_json)},
       {"withheld", each(manifest.withheld(), [](const manifest::WithheldTool& tool) { return view(tool.name()); })},
       {"other_tools", strings_of(manifest.omitted_tools())},
       {"unenforced_guards", subject.foreign_guards}});
  // A tree for each tool: one of them all would take many times the memory of its text.
  std::vector<std::string> tools(manifest.tools()->size());
  parallel_for(tools.size(), 64, [&](size_t i) { tools[i] = line_of(tool_json(*manifest.tools()->Get(i))); });
  text.back() = ',';
  text += R"("tools":[)";
  for (std::string& tool : tools) {
    text += text.back() == '[' ? "\n" : ",\n";
    text += std::exchange(tool, {});
  }
  return text + "]}\n";
}

std::string to_json(const Reachers& reachers) {
  Json tools = Json::array();
  for (const Reacher& found : reachers.found) {
    tools.push_back({{"tool", found.tool},
                     {"reaches", found.reaches},
                     {"operations", names_of(found.operations)},
                     {"certain", found.certain},
                     {"routes", found.routes}});
  }
  return line_of({{"target", reachers.target},
                  {"checked_against_schema", reachers.checked_against_schema},
                  {"tools", tools}}) +
         "\n";
}

std::string to_json(const Diff& diff) {
  Json changes = Json::array();
  for (const Change& change : diff.changes) {
    Json json = {{"verdict", name_of(change.verdict)},
                 {"tool", change.tool.empty() ? Json() : Json(change.tool)},
                 {"kind", change.kind},
                 {"subject", change.subject},
                 {"message", change.message()}};
    if (change.sql) {
      json["before"] = change.sql->before;
      json["after"] = change.sql->after;
    }
    changes.push_back(std::move(json));
  }
  return line_of({{"widened", diff.count(Verdict::Widened) > 0},
                  {"changes", changes},
                  {"not_compared", diff.not_compared}}) +
         "\n";
}

}  // namespace guard::audit
