#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/base/source.h"

namespace guard {

enum class Severity : uint8_t { Error, Warning };

// Another place that explains a finding: the view on its route, the policy line that denies it.
struct Related {
  std::string message;
  Location location;
};

struct Edit {
  Location location;
  std::string replacement;
};

struct Fix {
  std::string title;
  std::vector<Edit> edits;
  // Keeps the file's meaning, so `check --fix` applies it. Editors offer the others too.
  bool safe = false;
};

// A finding as data. Only src/report and src/lsp know about lines, columns and colour.
struct Diagnostic {
  Severity severity = Severity::Error;
  std::string_view rule;  // a name registered in checks/
  std::string message;
  Location location;
  std::string label;  // a few words beside the caret
  std::vector<Related> related;
  std::string help;
  std::optional<Fix> fix;
};

using Diagnostics = std::vector<Diagnostic>;

inline bool has_errors(const Diagnostics& diagnostics) {
  return std::any_of(diagnostics.begin(), diagnostics.end(),
                     [](const Diagnostic& found) { return found.severity == Severity::Error; });
}

}  // namespace guard
