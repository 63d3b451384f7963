#pragma once

#include <string>

#include "src/manifest/manifest.h"

namespace guard {

// Every tool as MCP describes it: a JSON array, sorted by name.
std::string tool_list_json(const manifest::Manifest& manifest);

}  // namespace guard
