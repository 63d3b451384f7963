#pragma once

// An accepted analysis, with its reaches, to the bytes of a manifest.

#include <string>

#include "src/compile/analyze.h"

namespace guard::compile {

enum class OtherGrants : uint8_t { Refuse, LeaveOut };

// Errors for all that the guardfile declares and guardrun would not do.
Diagnostics dropped_guards(const Analysis& analysis, OtherGrants other_grants);

// The bytes depend on nothing but the analysis, and hold no path of its inputs. Call it on a deep stack.
std::string freeze(const Analysis& analysis);

}  // namespace guard::compile
