#include "src/runtime/param_checks.h"

#include <fmt/core.h>

#include <algorithm>

#include "src/base/overloaded.h"
#include "src/base/scalar_text.h"
#include "src/runtime/json_text.h"

namespace guard {
namespace {

// A long double holds every int64_t and every double, so comparing the two kinds is exact.
std::optional<long double> magnitude_of(const BoundValue& value) {
  if (const auto* integer = std::get_if<int64_t>(&value)) return static_cast<long double>(*integer);
  if (const auto* number = std::get_if<double>(&value)) return *number;
  return std::nullopt;
}

std::string json_of(const manifest::Scalar& scalar) {
  std::string text;
  append_json_value(text, value_of(scalar));
  return text;
}

std::string unmet_by_text(const manifest::Param& param, std::string_view text) {
  if (param.max_length() >= 0 && std::count_if(text.begin(), text.end(), starts_code_point) > param.max_length()) {
    return fmt::format("must be at most {} characters long", param.max_length());
  }
  switch (param.format()) {
    case manifest::Format::None:
      return {};
    case manifest::Format::Uuid:
      return text.size() == uuid_shape.size() && starts_with_shape(text, uuid_shape) ? "" : "must be a UUID";
    case manifest::Format::Date:
      return is_date(text) ? "" : "must be a date, such as 2024-01-31";
    case manifest::Format::DateTime:
      return utc_timestamp(text) ? "" : "must be a date-time with an offset, such as 2024-01-31T09:30:00Z";
  }
  return "has an unknown format";
}

}  // namespace

BoundValue value_of(const manifest::Scalar& scalar) {
  switch (scalar.kind()) {
    case manifest::ScalarKind::String:
      return scalar.text()->str();
    case manifest::ScalarKind::Integer:
      return scalar.integer();
    case manifest::ScalarKind::Number:
      return scalar.number();
    case manifest::ScalarKind::Boolean:
      return scalar.boolean();
  }
  return {};
}

void append_json_value(std::string& out, const BoundValue& value) {
  std::visit(Overloaded{
                 [&](std::monostate) { out += "null"; },
                 [&](bool flag) { out += flag ? "true" : "false"; },
                 [&](int64_t integer) { append_number(out, integer); },
                 [&](double number) { append_number(out, number); },
                 [&](const std::string& text) { append_json_string(out, text); },
             },
             value);
}

Constraints::Constraints(const manifest::Param& param) : param_(param) {
  if (!param.list() || param.one_of() == nullptr) return;
  for (const manifest::Scalar* choice : *param.one_of()) sorted_choices_.push_back(choice_of(choice));
  std::ranges::sort(sorted_choices_);
}

Constraints::Choice Constraints::choice_of(const manifest::Scalar* scalar) {
  if (scalar->kind() == manifest::ScalarKind::String) return {0, manifest::view(scalar->text())};
  return choice_of(value_of(*scalar));
}

Constraints::Choice Constraints::choice_of(const BoundValue& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return {0, *text};
  if (const auto* flag = std::get_if<bool>(&value)) return {*flag ? 1.0L : 0.0L, {}};
  return {magnitude_of(value).value_or(0), {}};
}

std::string Constraints::unmet_choice(const BoundValue& value) const {
  const auto* one_of = param_.one_of();
  if (one_of == nullptr || one_of->size() == 0) return {};
  const Choice given = choice_of(value);
  const auto same = [&](const manifest::Scalar* choice) { return choice_of(choice) == given; };
  if (param_.list() ? std::ranges::binary_search(sorted_choices_, given)
                    : std::any_of(one_of->begin(), one_of->end(), same)) {
    return {};
  }
  std::string choices;
  for (const manifest::Scalar* choice : *one_of) choices += (choices.empty() ? "" : ", ") + json_of(*choice);
  return "must be one of " + choices;
}

std::string Constraints::unmet_by(const BoundValue& value) const {
  if (const auto magnitude = magnitude_of(value)) {
    if (param_.minimum() != nullptr && magnitude < magnitude_of(value_of(*param_.minimum()))) {
      return "must be at least " + json_of(*param_.minimum());
    }
    if (param_.maximum() != nullptr && magnitude > magnitude_of(value_of(*param_.maximum()))) {
      return "must be at most " + json_of(*param_.maximum());
    }
  }
  if (const auto* text = std::get_if<std::string>(&value)) {
    if (std::string unmet = unmet_by_text(param_, *text); !unmet.empty()) return unmet;
  }
  return unmet_choice(value);
}

}  // namespace guard
