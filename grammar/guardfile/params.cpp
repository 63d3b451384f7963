#include "grammar/guardfile/params.h"

#include <algorithm>
#include <set>
#include <utility>

#include "grammar/guardfile/scalars.h"
#include "grammar/guardfile/value_sources.h"
#include "grammar/kdl/numbers.h"
#include "src/base/scalar_text.h"

namespace guard::guardfile {
namespace {

std::optional<ParamType> type_named(std::string_view name) {
  if (name == "string") return ParamType::String;
  if (name == "integer") return ParamType::Integer;
  if (name == "number") return ParamType::Number;
  if (name == "boolean") return ParamType::Boolean;
  return std::nullopt;
}

ParamFormat format_named(std::string_view name) {
  if (name == "uuid") return ParamFormat::Uuid;
  if (name == "date") return ParamFormat::Date;
  return name == "date-time" ? ParamFormat::DateTime : ParamFormat::None;
}

std::optional<Scalar> scalar_of(const Value& value, ParamType type) {
  switch (type) {
    case ParamType::String:
      if (value.is_string()) return std::string(value.text);
      break;
    case ParamType::Integer:
      if (const auto integer = kdl::to_integer(value)) return *integer;
      break;
    case ParamType::Number:
      if (const auto real = kdl::to_double(value)) return *real;
      break;
    case ParamType::Boolean:
      if (value.kind == kdl::Kind::Boolean) return value.is_true();
      break;
  }
  return std::nullopt;
}

// The property or node that refuses this value, if any does.
std::string_view broken_constraint(const Scalar& scalar, const Value& value, const ParamDetails& details) {
  if (const auto number = number_of(value)) {
    if (details.minimum && is_less(*number, *details.minimum)) return "minimum";
    if (details.maximum && is_less(*details.maximum, *number)) return "maximum";
  }
  if (const auto* text = std::get_if<std::string>(&scalar)) {
    if (details.max_length && std::ranges::count_if(*text, starts_code_point) > *details.max_length)
      return "max-length";
    if ((details.format == ParamFormat::Uuid &&
         (text->size() != uuid_shape.size() || !starts_with_shape(*text, uuid_shape))) ||
        (details.format == ParamFormat::Date && !is_date(*text)) ||
        (details.format == ParamFormat::DateTime && !utc_timestamp(*text))) {
      return "format";
    }
  }
  const bool listed = details.one_of.empty() || std::ranges::find(details.one_of, scalar) != details.one_of.end();
  return listed ? "" : "one-of";
}

class DetailsReader {
 public:
  DetailsReader(Node node, Param& param, Reporter& report)
      : node_(node),
        param_(param),
        details_(*(param.stated_details = std::make_unique<ParamDetails>())),
        report_(report) {}

  void read_constraints() {
    for (const auto& [key, value] : node_.entries()) {
      if (key.text == "minimum") details_.minimum = number_of(value);
      if (key.text == "maximum") details_.maximum = number_of(value);
      if (key.text == "describe") details_.description = text_of(value);
      if (key.text == "max-length") details_.max_length = count_of(value);
      if (key.text == "min-items") details_.min_items = count_of(value);
      if (key.text == "max-items") details_.max_items = count_of(value);
      if (key.text == "format") details_.format = format_named(value.text);
    }
  }

  void check_constraints() {
    if (param_.type != ParamType::Integer && param_.type != ParamType::Number) {
      refuse_properties(node_, {"minimum", "maximum"}, "numbers", report_);
    }
    if (param_.type != ParamType::String) refuse_properties(node_, {"max-length", "format"}, "strings", report_);
    if (!param_.list) refuse_properties(node_, {"items", "min-items", "max-items"}, R"(type="array")", report_);
    check_bounds_order(node_, report_);
  }

  void read_choices() {
    std::vector<Scalar> choices;
    std::set<Scalar> seen;
    for (const Value& value : node_.child("one-of").arguments()) {
      const auto choice = allowed(value, "this choice");
      if (!choice) continue;
      if (!seen.insert(*choice).second) report_repeat("the choice", value.text, value.location, {}, report_);
      choices.push_back(*choice);
    }
    details_.one_of = std::move(choices);
  }

  void read_default() {
    const Value value = node_.property("default");
    if (!value) return;
    if (param_.list) {
      report_(rule::conflict, value.location, "a list cannot have a `default`");
    } else if (param_.required) {
      report_(rule::conflict, value.location, "a required param never uses its `default`")
          .help("remove one of the two");
    } else if (node_.child("value")) {
      report_(rule::conflict, value.location, "a pinned param never uses its `default`")
          .help("end its `value` block with a `literal` instead");
    } else {
      details_.default_value = allowed(value, "the default");
    }
  }

  void read_pin(const UniqueNames& clients) {
    const auto sources = read_sources(node_.child("value"), clients, report_);
    details_.pinned = chain_of(sources);
    for (const auto& [provider, address] : sources) {
      if (provider != Provider::Literal || param_.list || text_of(address).empty()) continue;
      // A source gives text, which is then read as the param's type.
      Value value = address;
      if (param_.type == ParamType::Boolean && is_one_of(value.text, {"true", "false"})) {
        value.kind = kdl::Kind::Boolean;
      } else if (param_.type != ParamType::String && value.text.find_first_of("_xob") == std::string_view::npos) {
        value.kind = kdl::number_kind(value.text);
      }
      allowed(value, "the pinned value");
    }
  }

 private:
  std::optional<Scalar> allowed(const Value& value, std::string_view what) {
    auto scalar = scalar_of(value, param_.type);
    const std::string_view broken =
        !scalar ? (param_.list ? "items" : "type") : broken_constraint(*scalar, value, details_);
    if (broken.empty()) return scalar;
    report_(rule::invalid_value, value.location, "{} does not satisfy the param's own `{}`", what, broken)
        .related("stated here", broken == "one-of" ? node_.child(broken).head() : node_.property(broken).location);
    return std::nullopt;
  }

  Node node_;
  Param& param_;
  ParamDetails& details_;
  Reporter& report_;
};

}  // namespace

Param read_param(Node node, const UniqueNames& clients, Reporter& report) {
  Param param{.location = node.name_location()};
  std::string_view type;
  bool named = false;
  bool has_details = node.has_block();
  for (const auto& [key, value] : node.entries()) {
    if (!key) {
      if (std::exchange(named, true)) continue;
      param.name = name_in(value, report);
      param.location = value.location;
    } else if (key.text == "type") {
      type = value.text;
    } else if (key.text == "required") {
      param.required = value.is_true();
    } else {
      has_details = true;
    }
  }
  param.list = type == "array";
  if (param.list) type = node.property("items").text;
  if (param.list && !node.property("items") && !node.damaged()) {
    report(rule::malformed_node, node.head(), "a list needs the property `items`")
        .help(R"(add `items="string"`, or another type)");
  }
  const auto known_type = type_named(type);
  param.type = known_type.value_or(ParamType::String);
  if (!has_details) return param;

  DetailsReader details(node, param, report);
  details.read_constraints();
  if (known_type) {
    details.check_constraints();
    details.read_choices();
    details.read_default();
  }
  details.read_pin(clients);
  return param;
}

}  // namespace guard::guardfile
