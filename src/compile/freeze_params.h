#pragma once

// The binding plan.

#include "src/compile/freeze_builder.h"

namespace guard::compile {

// Without the sources that guardrun cannot read, which dropped_guards() refuses.
ListOf<manifest::ValueSource> add_value_chain(Builder& builder, const ValueChain& chain);

using PlaceholdersByParam = std::vector<std::vector<manifest::Placeholder>>;
PlaceholdersByParam placeholders_by_param(const SqlGrant& grant, const Reach& reach);

ListOf<manifest::Param> add_params(Builder& builder, const SqlGrant& grant, const PlaceholdersByParam& uses);

manifest::PlaceholderStyle placeholder_style(const Reach& reach);

}  // namespace guard::compile
