#pragma once

#include <string>
#include <vector>

#include "src/manifest/manifest.h"

namespace guard::audit {

// A manifest under audit, from a file or compiled in memory.
struct Subject {
  manifest::Verified manifest;
  // The nodes of its guardfile that guard a SQL tool under other runtimes only, such as `confirm`. A file that has
  // any does not compile, so a manifest has no place for them.
  std::vector<std::string> foreign_guards;
  // The same with their arguments, as written but for blanks and quotes.
  std::vector<std::string> foreign_guard_texts;
};

// Takes a long text piece by piece, from any thread.
using Print = void (*)(std::string_view);

// How many tools a core takes at a time.
inline constexpr size_t tools_per_batch = 64;

}  // namespace guard::audit
