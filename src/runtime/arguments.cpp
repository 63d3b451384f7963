#include "src/runtime/arguments.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "src/base/scalar_text.h"
#include "src/base/text.h"
#include "src/runtime/param_checks.h"
#include "src/runtime/value_chain.h"

namespace guard {
namespace {

using manifest::Param;
using manifest::ScalarKind;
using manifest::view;
using simdjson::SUCCESS;
using simdjson::dom::element;

// The error completes a sentence about the param: "must be ...".
using Checked = tl::expected<BoundValue, std::string>;

constexpr std::string_view idempotency_key_name = "idempotency_key";
constexpr size_t max_idempotency_key_bytes = 1024;

tl::unexpected<std::string> unmet(std::string requirement) { return tl::unexpected(std::move(requirement)); }

tl::unexpected<Failure> invalid(std::string_view name, std::string_view requirement) {
  return fail(ErrorCode::InvalidArgument, fmt::format("argument `{}` {}", name, requirement));
}

// JSON Schema counts 5.0 as an integer. From 2^53 on, it may no longer be the number that was written.
std::optional<int64_t> integer_of(element given) {
  if (int64_t integer = 0; given.get(integer) == SUCCESS) return integer;
  double number = 0;
  if (given.get(number) != SUCCESS || number != std::trunc(number) || std::abs(number) >= 0x1p53) return std::nullopt;
  return static_cast<int64_t>(number);
}

Checked typed(ScalarKind kind, element given) {
  switch (kind) {
    case ScalarKind::String:
      if (std::string_view text; given.get(text) == SUCCESS) return std::string(text);
      return unmet("must be a string");
    case ScalarKind::Integer:
      if (const auto integer = integer_of(given)) return *integer;
      return unmet(given.is_number() ? "must be an integer that fits 64 bits" : "must be an integer");
    case ScalarKind::Number:
      // A double would round a large integer.
      if (const auto integer = integer_of(given); integer && std::abs(static_cast<double>(*integer)) >= 0x1p53) {
        return *integer;
      }
      if (double number = 0; given.get(number) == SUCCESS) return number;
      return unmet("must be a number");
    case ScalarKind::Boolean:
      if (bool flag = false; given.get(flag) == SUCCESS) return flag;
      return unmet("must be true or false");
  }
  return unmet("has an unknown type");
}

// MySQL and MariaDB take no `Z`, and MariaDB no offset at all. Their sessions run in UTC.
BoundValue for_engine(const Param& param, Dialect dialect, BoundValue value) {
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr || param.format() != manifest::Format::DateTime || !is_mysql_family(dialect)) return value;
  return utc_timestamp(*text).value_or(*text);
}

Checked constrained(const Constraints& constraints, Dialect dialect, BoundValue value) {
  if (std::string requirement = constraints.unmet_by(value); !requirement.empty()) {
    return unmet(std::move(requirement));
  }
  const auto* text = std::get_if<std::string>(&value);
  if (text != nullptr && dialect == Dialect::Postgres && text->find('\0') != std::string::npos) {
    return unmet("must not hold a NUL character, which PostgreSQL cannot store");
  }
  return for_engine(constraints.param(), dialect, std::move(value));
}

Checked checked_scalar(const Constraints& constraints, Dialect dialect, element given) {
  auto value = typed(constraints.param().type(), given);
  return value ? constrained(constraints, dialect, std::move(*value)) : value;
}

void append_array_item(std::string& out, const BoundValue& item) {
  const auto* text = std::get_if<std::string>(&item);
  if (text == nullptr) return append_json_value(out, item);
  out += '"';
  for (const char c : *text) {
    if (c == '"' || c == '\\') out += '\\';
    out += c;
  }
  out += '"';
}

Checked checked_list(const Param& param, Dialect dialect, element given) {
  simdjson::dom::array items;
  if (given.get(items) != SUCCESS) return unmet("must be an array");
  const bool postgres = dialect == Dialect::Postgres;
  std::string text(1, postgres ? '{' : '[');
  const Constraints constraints(param);
  int64_t count = 0;
  for (const element item : items) {
    if (count == param.max_items()) return unmet(fmt::format("must have at most {} items", count));
    const auto value = checked_scalar(constraints, dialect, item);
    if (!value) return unmet(fmt::format("at index {} {}", count, value.error()));
    if (count++ > 0) text += ',';
    (postgres ? append_array_item : append_json_value)(text, *value);
  }
  if (count < param.min_items()) return unmet(fmt::format("must have at least {} items", param.min_items()));
  return text + (postgres ? '}' : ']');
}

Checked checked(const Param& param, Dialect dialect, element given) {
  return param.list() ? checked_list(param, dialect, given) : checked_scalar(Constraints(param), dialect, given);
}

// A pinned string stands as it is. Any other pinned value is written as JSON.
Fallible<BoundValue> pinned_value(const Param& param, Dialect dialect) {
  const auto failed = [&](std::string_view reason) {
    return fail(ErrorCode::Internal, fmt::format("the pinned param `{}` {}", view(param.name()), reason));
  };
  auto text = resolve_chain(*param.pinned());
  if (!text) return failed("has no value: " + text.error());
  Checked value;
  if (param.type() == ScalarKind::String && !param.list()) {
    value = find_invalid_utf8(*text) == std::string::npos ? constrained(Constraints(param), dialect, std::move(*text))
                                                          : unmet("must be UTF-8");
  } else {
    thread_local simdjson::dom::parser parser;
    element parsed;
    value = parser.parse(*text).get(parsed) == SUCCESS ? checked(param, dialect, parsed)
                                                       : unmet("must be a number, boolean or JSON array, as declared");
  }
  if (!value) return failed(value.error());
  return std::move(*value);
}

BoundValue omitted_value(const manifest::Tool& tool, const Param& param, Dialect dialect) {
  if (const manifest::Scalar* fallback = param.default_value()) {
    if (param.type() == ScalarKind::Number && fallback->kind() == ScalarKind::Integer) {
      return static_cast<double>(fallback->integer());
    }
    return for_engine(param, dialect, value_of(*fallback));
  }
  if (param.when_omitted() == manifest::WhenOmitted::RowLimit) return int64_t{tool.max_rows()} + 1;
  if (param.when_omitted() == manifest::WhenOmitted::Zero) return int64_t{0};
  return {};
}

bool is_empty(element given) {
  if (std::string_view text; given.get(text) == SUCCESS) return trim(text).empty();
  if (simdjson::dom::array items; given.get(items) == SUCCESS) return items.size() == 0;
  return given.is_null();
}

// Finds a name's place. A few names are quicker searched than hashed.
class NameIndex {
 public:
  explicit NameIndex(std::span<const std::string_view> names) : names_(names) {
    constexpr size_t few = 32;
    for (size_t i = 0; names.size() > few && i < names.size(); ++i) places_.emplace(names[i], i);
  }

  // The count of names, for one that is not among them.
  size_t place_of(std::string_view name) const {
    if (places_.empty()) return static_cast<size_t>(std::ranges::find(names_, name) - names_.begin());
    const auto found = places_.find(name);
    return found == places_.end() ? names_.size() : found->second;
  }

 private:
  std::span<const std::string_view> names_;
  std::unordered_map<std::string_view, size_t> places_;
};

// Puts each argument in the place of its name. An empty name is a place that the caller cannot fill.
Fallible<std::vector<std::optional<element>>> arranged(std::span<const std::string_view> names, Arguments arguments) {
  std::vector<std::optional<element>> places(names.size());
  if (arguments == nullptr || arguments->is_null()) return places;
  simdjson::dom::object object;
  if (arguments->get(object) != SUCCESS) return fail(ErrorCode::InvalidArgument, "the arguments must be a JSON object");
  const NameIndex index(names);
  for (const auto [key, value] : object) {
    const size_t found = index.place_of(key);
    if (key.empty() || found == names.size()) {
      return fail(ErrorCode::InvalidArgument, unknown_name("argument", key, names));
    }
    auto& place = places[found];
    if (place) return invalid(key, "is given twice");
    place = value;
  }
  return places;
}

Fallible<BoundValue> value_for(const manifest::Tool& tool, const Param& param, Dialect dialect,
                               const std::optional<element>& given) {
  if (param.pinned() != nullptr) return pinned_value(param, dialect);
  if (given && param.reject_empty() && is_empty(*given)) return invalid(view(param.name()), "must not be empty");
  if (!given || given->is_null()) {
    if (!param.required()) return omitted_value(tool, param, dialect);
    return invalid(view(param.name()), given ? "is required, and must not be null" : "is required");
  }
  auto value = checked(param, dialect, *given);
  if (!value) return invalid(view(param.name()), value.error());
  return std::move(*value);
}

}  // namespace

std::string unknown_name(std::string_view kind, std::string_view name, std::span<const std::string_view> known) {
  constexpr size_t longest = 128;
  const std::string_view meant = closest_word(name, known);
  return fmt::format("unknown {} `{}{}`{}", kind, name.substr(0, longest), name.size() > longest ? "..." : "",
                     meant.empty() ? "" : fmt::format("; did you mean `{}`?", meant));
}

Fallible<Binding> bind_arguments(const manifest::Tool& tool, Dialect dialect, Arguments arguments) {
  thread_local std::vector<std::string_view> names;
  names.clear();
  for (const Param* param : *tool.params()) names.push_back(param->pinned() != nullptr ? "" : view(param->name()));
  if (tool.takes_idempotency_key()) names.push_back(idempotency_key_name);
  const auto given = arranged(names, arguments);
  if (!given) return tl::unexpected(given.error());

  Binding binding;
  binding.values.reserve(tool.params()->size());
  for (const Param* param : *tool.params()) {
    auto value = value_for(tool, *param, dialect, (*given)[binding.values.size()]);
    if (!value) return tl::unexpected(std::move(value.error()));
    binding.values.push_back(std::move(*value));
  }
  if (tool.takes_idempotency_key() && given->back() && !given->back()->is_null()) {
    std::string_view key;
    if (given->back()->get(key) != SUCCESS || key.empty() || key.size() > max_idempotency_key_bytes) {
      return invalid(idempotency_key_name, fmt::format("must be a string of 1 to {} bytes", max_idempotency_key_bytes));
    }
    binding.idempotency_key = key;
  }
  return binding;
}

Fallible<std::vector<std::optional<std::string>>> string_arguments(std::span<const std::string_view> names,
                                                                   Arguments arguments) {
  const auto given = arranged(names, arguments);
  if (!given) return tl::unexpected(given.error());
  std::vector<std::optional<std::string>> values(names.size());
  for (size_t i = 0; i < names.size(); ++i) {
    if (!(*given)[i] || (*given)[i]->is_null()) continue;
    std::string_view text;
    if ((*given)[i]->get(text) != SUCCESS) return invalid(names[i], "must be a string");
    values[i] = text;
  }
  return values;
}

}  // namespace guard
