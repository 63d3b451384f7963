#include "src/audit/words.h"

#include <fmt/core.h>

#include <array>

#include "src/base/json_string.h"

namespace guard::audit {

std::string joined(const std::vector<std::string>& items, std::string_view separator) {
  std::string text;
  for (const std::string& item : items) {
    if (&item != items.data()) text += separator;
    text += item;
  }
  return text;
}

std::vector<std::string> strings_of(const List<flatbuffers::String>* list) {
  std::vector<std::string> strings;
  if (list == nullptr) return strings;
  for (const flatbuffers::String* text : *list) strings.push_back(text->str());
  return strings;
}

Tools tools_of(const manifest::Manifest& manifest) { return {manifest.tools()->begin(), manifest.tools()->end()}; }

std::vector<std::string> withheld_of(const manifest::Manifest& manifest) {
  std::vector<std::string> names;
  for (const manifest::WithheldTool* tool : *manifest.withheld()) names.push_back(tool->name()->str());
  return names;
}

std::string qualified(const flatbuffers::String* schema, const flatbuffers::String* name) {
  return schema->size() == 0 ? name->str() : schema->str() + "." + name->str();
}

std::string name_of(const manifest::ReachedTable& table) { return qualified(table.schema(), table.name()); }

std::string name_of(const manifest::ReachedColumn& column) {
  return column.name()->size() == 0 ? "*" : column.name()->str();
}

std::vector<std::string> names_of(Operations operations) {
  constexpr std::array<std::string_view, 5> by_bit = {"read", "lock", "insert", "update", "delete"};
  std::vector<std::string> names;
  for (size_t bit = 0; bit < by_bit.size(); ++bit) {
    if ((static_cast<unsigned>(operations) >> bit & 1U) != 0) names.emplace_back(by_bit.at(bit));
  }
  return names;
}

std::string_view name_of(manifest::ScalarKind kind) {
  constexpr std::array<std::string_view, 4> names = {"string", "integer", "number", "boolean"};
  return names.at(static_cast<size_t>(kind));
}

std::string_view name_of(manifest::Format format) {
  constexpr std::array<std::string_view, 4> names = {"none", "uuid", "date", "date-time"};
  return names.at(static_cast<size_t>(format));
}

std::vector<std::string> redactions_of(const manifest::Manifest& manifest) {
  constexpr std::array<std::string_view, 4> names = {"email", "card", "ssn", "phone"};
  std::vector<std::string> redactions;
  for (const auto redaction : *manifest.redactions()) redactions.emplace_back(names.at(static_cast<size_t>(redaction)));
  return redactions;
}

std::string type_of(const manifest::Param& param) {
  return fmt::format("{}{}", param.list() ? "list of " : "", name_of(param.type()));
}

std::string text_of(const manifest::Scalar& scalar) {
  std::string text;
  switch (scalar.kind()) {
    case manifest::ScalarKind::String:
      append_json_string(text, view(scalar.text()));
      break;
    case manifest::ScalarKind::Integer:
      return std::to_string(scalar.integer());
    case manifest::ScalarKind::Number:
      return fmt::format("{}", scalar.number());
    case manifest::ScalarKind::Boolean:
      return scalar.boolean() ? "#true" : "#false";
  }
  return text;
}

std::vector<std::string> choices_of(const manifest::Param& param) {
  std::vector<std::string> choices;
  if (param.one_of() == nullptr) return choices;
  for (const manifest::Scalar* choice : *param.one_of()) choices.push_back(text_of(*choice));
  return choices;
}

std::vector<std::string> sources_of(const List<manifest::ValueSource>* chain) {
  std::vector<std::string> sources;
  if (chain == nullptr) return sources;
  for (const manifest::ValueSource* source : *chain) {
    switch (source->provider()) {
      case manifest::Provider::Env:
        sources.push_back("env " + source->address()->str());
        break;
      case manifest::Provider::File:
        sources.push_back("file " + source->address()->str());
        break;
      case manifest::Provider::Literal:
        sources.emplace_back("literal");
        break;
    }
  }
  return sources;
}

std::string duration_text(uint64_t milliseconds) {
  return milliseconds % 1000 == 0 ? fmt::format("{}s", milliseconds / 1000) : fmt::format("{}ms", milliseconds);
}

std::string rate_text(const manifest::Limits& limits) {
  return fmt::format("{}/{}s", limits.rate_count(), static_cast<double>(limits.rate_window_ns()) / 1e9);
}

}  // namespace guard::audit
