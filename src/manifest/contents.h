#pragma once

#include <string_view>

#include "src/manifest/manifest_generated.h"

namespace guard::manifest {

// Checks what FlatBuffers' verifier leaves out: enums, indices, order, and fields that depend on each other.
// Names the first part that is wrong, or nothing.
std::string_view invalid_part(const Manifest& manifest);

}  // namespace guard::manifest
