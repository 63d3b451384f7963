#include "src/compile/freeze_json_schemas.h"

#include "src/compile/json_writer.h"
#include "src/manifest/result_keys.h"

namespace guard::compile {
namespace {

// For a Scalar or a Number.
template <class Variant>
void write_scalar(JsonWriter& json, const Variant& scalar) {
  std::visit([&](const auto& value) { json.value(value); }, scalar);
}

void write_value_keywords(JsonWriter& json, const Param& param) {
  constexpr std::array<std::string_view, 4> types = {"string", "integer", "number", "boolean"};
  constexpr std::array<std::string_view, 4> formats = {"", "uuid", "date", "date-time"};
  const ParamDetails& details = param.details();
  json.key("type").value(types.at(static_cast<size_t>(param.type)));
  if (details.minimum) write_scalar(json.key("minimum"), *details.minimum);
  if (details.maximum) write_scalar(json.key("maximum"), *details.maximum);
  if (details.max_length) json.key("maxLength").value(*details.max_length);
  if (details.format != ParamFormat::None) json.key("format").value(formats.at(static_cast<size_t>(details.format)));
  if (!details.one_of.empty()) {
    json.key("enum").array(details.one_of, [&](const Scalar& choice) { write_scalar(json, choice); });
  }
}

void write_param_keywords(JsonWriter& json, const Param& param) {
  const ParamDetails& details = param.details();
  if (param.list) {
    json.key("type").value("array");
    json.key("items").object([&] { write_value_keywords(json, param); });
    if (details.min_items || details.reject_empty) {
      json.key("minItems").value(std::max(details.min_items.value_or(0), details.reject_empty ? 1U : 0U));
    }
    if (details.max_items) json.key("maxItems").value(*details.max_items);
  } else {
    write_value_keywords(json, param);
    if (details.reject_empty && param.type == ParamType::String) json.key("minLength").value(1);
  }
  if (details.default_value) write_scalar(json.key("default"), *details.default_value);
  if (!details.description.empty()) json.key("description").value(details.description);
}

// The JSON types that a value of this kind can arrive as, quoted and with commas between. None stands for all.
std::string_view json_types(TypeKind kind, Dialect dialect) {
  switch (kind) {
    case TypeKind::Any:
    case TypeKind::Json:
      break;
    case TypeKind::Boolean:
      // Only PostgreSQL keeps other integers out of a boolean.
      return dialect == Dialect::Postgres ? R"("boolean")" : R"("boolean","integer")";
    case TypeKind::Integer:
      return R"("integer","string")";
    case TypeKind::Float:
      return R"("number","string")";
    case TypeKind::Decimal:
    case TypeKind::Text:
    case TypeKind::Uuid:
    case TypeKind::Date:
    case TypeKind::Time:
    case TypeKind::Timestamp:
    case TypeKind::TimestampTz:
    case TypeKind::Interval:
      return R"("string")";
    case TypeKind::Bytes:
      return R"("object")";
  }
  return {};
}

void write_type_keyword(JsonWriter& json, std::string_view types, bool nullable) {
  if (types.empty()) return;
  json.key("type");
  if (!nullable && types.find(',') == std::string_view::npos) return json.raw(types);
  json.raw("[");
  json.raw(types);
  json.raw(nullable ? R"(,"null"])" : "]");
}

void write_column_keywords(JsonWriter& json, const ResultColumn& column, Dialect dialect) {
  const std::string_view types = json_types(column.type.kind, dialect);
  if (!column.type.array) return write_type_keyword(json, types, column.nullable);
  write_type_keyword(json, R"("array")", column.nullable);
  // No declaration holds an array to one dimension, or keeps NULL out of it.
  json.key("items").object([&] {
    if (!types.empty()) write_type_keyword(json, fmt::format(R"({},"array")", types), true);
  });
}

// No key is required or ruled out, as an engine may spell a name its own way.
void write_row_keywords(JsonWriter& json, const Reach& reach, Dialect dialect) {
  json.key("type").value("object");
  // A column that is not known could take the name of one that is.
  if (!reach.result_complete) return;
  std::vector<std::string_view> names;
  names.reserve(reach.result.size());
  for (const ResultColumn& column : reach.result) names.emplace_back(column.name);
  if (std::ranges::all_of(names, &std::string_view::empty)) return;
  const std::vector<std::string> keys = manifest::result_keys(names);
  json.key("properties").object([&] {
    for (size_t i = 0; i < keys.size(); ++i) {
      if (!names[i].empty()) json.key(keys[i]).object([&] { write_column_keywords(json, reach.result[i], dialect); });
    }
  });
}

}  // namespace

std::string input_schema(const SqlGrant& grant, bool takes_idempotency_key) {
  JsonWriter json(JsonWriter::Charset::Utf8);
  std::vector<std::string_view> required;
  const auto write_properties = [&] {
    for (const Param& param : grant.params) {
      if (param.pinned()) continue;
      json.key(param.name).object([&] { write_param_keywords(json, param); });
      if (param.required) required.push_back(param.name);
    }
    if (!takes_idempotency_key) return;
    json.key("idempotency_key")
        .raw(R"({"type":"string","description":)"
             R"("Makes a retry safe: a call that repeats a key gets the first result, and writes nothing."})");
  };
  json.object([&] {
    json.key("type").value("object");
    json.key("properties").object(write_properties);
    std::ranges::sort(required);
    if (!required.empty()) json.key("required").array(required);
    json.key("additionalProperties").value(false);
  });
  return std::string(json.text());
}

std::string output_schema(const Reach& reach, Dialect dialect, bool writes) {
  JsonWriter json(JsonWriter::Charset::Utf8);
  const auto write_properties = [&] {
    if (writes) {
      json.key("rows_affected").raw(R"({"type":"integer"})");
      if (dialect != Dialect::Postgres) json.key("last_insert_id").raw(R"({"type":["integer","string"]})");
    }
    if (reach.returns_rows) {
      json.key("truncated").raw(R"({"type":"boolean"})");
      json.key("columns").raw(R"({"type":"array","items":{"type":"string"}})");
      json.key("rows").object([&] {
        json.key("type").value("array");
        json.key("items").object([&] { write_row_keywords(json, reach, dialect); });
      });
    }
    json.key("error").raw(R"({"type":"object"})");
  };
  json.object([&] {
    json.key("type").value("object");
    json.key("properties").object(write_properties);
  });
  return std::string(json.text());
}

}  // namespace guard::compile
