#pragma once

// The tools that `expose-schema` adds. They are answered from the manifest alone.

#include <array>
#include <string_view>

#include "src/runtime/answer.h"
#include "src/runtime/arguments.h"

namespace guard {

struct SchemaTool {
  std::string_view name;
  std::string_view title;
  std::string_view description;
  std::string_view input_schema;
  std::string_view output_schema;
  Outcome (*answer)(const manifest::Manifest& manifest, Arguments arguments);
};

// None without `expose-schema`.
std::span<const SchemaTool> schema_tools(const manifest::Manifest& manifest);

}  // namespace guard
