#include "src/compile/freeze_json_schemas.h"

#include <nlohmann/json.hpp>

#include "src/manifest/result_keys.h"

namespace guard::compile {
namespace {

using Json = nlohmann::ordered_json;

std::string text_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

template <class Variant>
Json json_of(const Variant& variant) {
  return std::visit([](const auto& value) { return Json(value); }, variant);
}

Json typed(Json type) {
  Json schema;
  schema["type"] = std::move(type);
  return schema;
}

Json value_schema(const Param& param) {
  constexpr std::array<const char*, 4> types = {"string", "integer", "number", "boolean"};
  constexpr std::array<const char*, 4> formats = {"", "uuid", "date", "date-time"};
  const ParamDetails& details = param.details();
  Json schema = typed(types.at(static_cast<size_t>(param.type)));
  if (details.minimum) schema["minimum"] = json_of(*details.minimum);
  if (details.maximum) schema["maximum"] = json_of(*details.maximum);
  if (details.max_length) schema["maxLength"] = *details.max_length;
  if (details.format != ParamFormat::None) schema["format"] = formats.at(static_cast<size_t>(details.format));
  for (const Scalar& choice : details.one_of) schema["enum"].push_back(json_of(choice));
  return schema;
}

Json param_schema(const Param& param) {
  const ParamDetails& details = param.details();
  Json schema = param.list ? typed("array") : value_schema(param);
  if (param.list) {
    schema["items"] = value_schema(param);
    if (details.min_items || details.reject_empty) {
      schema["minItems"] = std::max(details.min_items.value_or(0), details.reject_empty ? 1U : 0U);
    }
    if (details.max_items) schema["maxItems"] = *details.max_items;
  } else if (details.reject_empty && param.type == ParamType::String) {
    schema["minLength"] = 1;
  }
  if (details.default_value) schema["default"] = json_of(*details.default_value);
  if (!details.description.empty()) schema["description"] = details.description;
  return schema;
}

// The JSON types that a value of this kind can arrive as. None stands for all.
Json json_types(TypeKind kind, Dialect dialect) {
  switch (kind) {
    case TypeKind::Any:
    case TypeKind::Json:
      break;
    case TypeKind::Boolean:
      // Only PostgreSQL keeps other integers out of a boolean.
      return dialect == Dialect::Postgres ? Json::array({"boolean"}) : Json::array({"boolean", "integer"});
    case TypeKind::Integer:
      return Json::array({"integer", "string"});
    case TypeKind::Float:
      return Json::array({"number", "string"});
    case TypeKind::Decimal:
    case TypeKind::Text:
    case TypeKind::Uuid:
    case TypeKind::Date:
    case TypeKind::Time:
    case TypeKind::Timestamp:
    case TypeKind::TimestampTz:
    case TypeKind::Interval:
      return Json::array({"string"});
    case TypeKind::Bytes:
      return Json::array({"object"});
  }
  return Json::array();
}

Json any_of(Json types, bool nullable) {
  if (types.empty()) return Json::object();
  if (nullable) types.push_back("null");
  return typed(types.size() == 1 ? std::move(types.front()) : std::move(types));
}

Json column_schema(const ResultColumn& column, Dialect dialect) {
  Json types = json_types(column.type.kind, dialect);
  if (!column.type.array) return any_of(std::move(types), column.nullable);
  // No declaration holds an array to one dimension, or keeps NULL out of it.
  if (!types.empty()) types.push_back("array");
  Json schema = any_of(Json::array({"array"}), column.nullable);
  schema["items"] = any_of(std::move(types), true);
  return schema;
}

// No key is required or ruled out, as an engine may spell a name its own way.
Json row_schema(const Reach& reach, Dialect dialect) {
  Json schema = typed("object");
  // A column that is not known could take the name of one that is.
  if (!reach.result_complete) return schema;
  std::vector<std::string_view> names;
  names.reserve(reach.result.size());
  for (const ResultColumn& column : reach.result) names.emplace_back(column.name);
  const std::vector<std::string> keys = manifest::result_keys(names);
  for (size_t i = 0; i < keys.size(); ++i) {
    if (!names[i].empty()) schema["properties"][keys[i]] = column_schema(reach.result[i], dialect);
  }
  return schema;
}

}  // namespace

std::string input_schema(const SqlGrant& grant, bool takes_idempotency_key) {
  Json properties = Json::object();
  std::vector<std::string_view> required;
  for (const Param& param : grant.params) {
    if (param.pinned()) continue;
    properties[std::string(param.name)] = param_schema(param);
    if (param.required) required.push_back(param.name);
  }
  if (takes_idempotency_key) {
    properties["idempotency_key"] = {
        {"type", "string"},
        {"description", "Makes a retry safe: a call that repeats a key gets the first result, and writes nothing."}};
  }
  Json schema = typed("object");
  schema["properties"] = std::move(properties);
  std::ranges::sort(required);
  if (!required.empty()) schema["required"] = required;
  schema["additionalProperties"] = false;
  return text_of(schema);
}

// Most of it never varies, and a file may hold 100,000 tools.
std::string output_schema(const Reach& reach, Dialect dialect, bool writes) {
  std::string schema = R"({"type":"object","properties":{)";
  if (writes) {
    schema += R"("rows_affected":{"type":"integer"},)";
    if (dialect != Dialect::Postgres) schema += R"("last_insert_id":{"type":["integer","string"]},)";
  }
  if (reach.returns_rows) {
    schema += R"("truncated":{"type":"boolean"},"columns":{"type":"array","items":{"type":"string"}},)"
              R"("rows":{"type":"array","items":)";
    schema += text_of(row_schema(reach, dialect));
    schema += "},";
  }
  return schema + R"("error":{"type":"object"}}})";
}

}  // namespace guard::compile
