#include "src/compile/freeze_params.h"

#include <algorithm>

#include "src/base/overloaded.h"

namespace guard::compile {
namespace {

using manifest::ScalarKind;

static_assert(static_cast<int>(ParamType::Boolean) == static_cast<int>(ScalarKind::MAX));
static_assert(static_cast<int>(ParamFormat::DateTime) == static_cast<int>(manifest::Format::MAX));
static_assert(static_cast<int>(Provider::Literal) == static_cast<int>(manifest::Provider::MAX));

// For a Scalar or a Number.
template <class Variant>
Offset<manifest::Scalar> add_scalar(Builder& builder, const Variant& scalar) {
  return std::visit(
      Overloaded{
          [&](const std::string& text) { return CreateScalar(builder, ScalarKind::String, builder.add_name(text)); },
          [&](int64_t integer) { return CreateScalar(builder, ScalarKind::Integer, {}, integer); },
          [&](double number) { return CreateScalar(builder, ScalarKind::Number, {}, 0, number); },
          [&](bool boolean) { return CreateScalar(builder, ScalarKind::Boolean, {}, 0, 0, boolean); },
      },
      scalar);
}

template <class Variant>
Offset<manifest::Scalar> add_stated(Builder& builder, const std::optional<Variant>& scalar) {
  return scalar ? add_scalar(builder, *scalar) : Offset<manifest::Scalar>();
}

int64_t count_of(std::optional<uint32_t> count) { return count ? int64_t{*count} : -1; }

manifest::PlaceholderRole role_of(PlaceholderRole role) {
  switch (role) {
    case PlaceholderRole::Limit:
      return manifest::PlaceholderRole::Limit;
    case PlaceholderRole::Offset:
      return manifest::PlaceholderRole::Offset;
    case PlaceholderRole::NullTest:
      return manifest::PlaceholderRole::NullTest;
    case PlaceholderRole::Value:
    case PlaceholderRole::InListItem:
      break;
  }
  return manifest::PlaceholderRole::Value;
}

manifest::WhenOmitted when_omitted(const std::vector<manifest::Placeholder>& uses) {
  const auto stands_in = [&](manifest::PlaceholderRole role) {
    return std::ranges::any_of(uses, [&](const manifest::Placeholder& use) { return use.role() == role; });
  };
  if (stands_in(manifest::PlaceholderRole::Limit)) return manifest::WhenOmitted::RowLimit;
  return stands_in(manifest::PlaceholderRole::Offset) ? manifest::WhenOmitted::Zero : manifest::WhenOmitted::Null;
}

Offset<manifest::Param> add_param(Builder& builder, const Param& param,
                                  const std::vector<manifest::Placeholder>& uses) {
  const ParamDetails& details = param.details();
  const auto name = builder.add_name(param.name);
  const auto default_value = add_stated(builder, details.default_value);
  const auto minimum = add_stated(builder, details.minimum);
  const auto maximum = add_stated(builder, details.maximum);
  const auto one_of = add_any(builder, details.one_of, [&](const Scalar& value) { return add_scalar(builder, value); });
  const auto pinned = param.pinned() ? add_value_chain(builder, details.pinned) : ListOf<manifest::ValueSource>();
  const auto placeholders = builder.CreateVectorOfStructs(uses);
  return CreateParam(builder, name, static_cast<ScalarKind>(param.type), param.list, param.required, default_value,
                     when_omitted(uses), minimum, maximum, one_of, count_of(details.max_length),
                     count_of(details.min_items), count_of(details.max_items),
                     static_cast<manifest::Format>(details.format), details.reject_empty, pinned, placeholders);
}

}  // namespace

ListOf<manifest::ValueSource> add_value_chain(Builder& builder, const ValueChain& chain) {
  std::vector<Offset<manifest::ValueSource>> sources;
  for (const ValueSource& source : chain) {
    if (source.provider == Provider::Oauth2) continue;
    sources.push_back(
        CreateValueSource(builder, static_cast<manifest::Provider>(source.provider), builder.add_name(source.address)));
  }
  return builder.CreateVector(sources);
}

PlaceholdersByParam placeholders_by_param(const SqlGrant& grant, const Reach& reach) {
  std::vector<PlaceholderUse> in_order = reach.placeholders;
  std::ranges::stable_sort(in_order, {}, [](const PlaceholderUse& use) { return use.span.begin; });
  PlaceholdersByParam uses(grant.params.size());
  for (const PlaceholderUse& use : in_order) {
    uses.at(use.number - 1)
        .emplace_back(role_of(use.role), static_cast<manifest::SqlType>(use.expected.kind), use.expected.array,
                      use.cast);
  }
  return uses;
}

ListOf<manifest::Param> add_params(Builder& builder, const SqlGrant& grant, const PlaceholdersByParam& uses) {
  size_t index = 0;
  return add_each(builder, grant.params, [&](const Param& param) { return add_param(builder, param, uses[index++]); });
}

manifest::PlaceholderStyle placeholder_style(const Reach& reach) {
  if (reach.placeholders.empty()) return manifest::PlaceholderStyle::None;
  switch (reach.placeholders.front().mark) {
    case PlaceholderMark::Dollar:
      return manifest::PlaceholderStyle::Dollar;
    case PlaceholderMark::Question:
      return manifest::PlaceholderStyle::Question;
    case PlaceholderMark::NumberedQuestion:
      return manifest::PlaceholderStyle::NumberedQuestion;
    case PlaceholderMark::Named:
      break;
  }
  throw std::logic_error("a named placeholder was not refused");
}

}  // namespace guard::compile
