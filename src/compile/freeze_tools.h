#pragma once

#include "src/compile/freeze_builder.h"

namespace guard::compile {

// In order of name.
ListOf<manifest::Tool> add_tools(Builder& builder, const Analysis& analysis);

}  // namespace guard::compile
