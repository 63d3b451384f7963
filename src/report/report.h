#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "src/base/diagnostic.h"

namespace guard::report {

enum class Format : uint8_t { Human, Short, Json, Sarif, Github };

inline constexpr std::array<std::string_view, 5> format_names = {"human", "short", "json", "sarif", "github"};

constexpr std::string_view name_of(Severity severity) { return severity == Severity::Error ? "error" : "warning"; }

// What a `check` covered.
struct Totals {
  size_t files = 0;
  size_t tools = 0;
  size_t fixed = 0;
};

struct Report {
  const Diagnostics& diagnostics;
  std::optional<Totals> totals;  // asks for a summary
  bool colour = false;
};

// Takes the output, piece by piece.
using Sink = std::function<void(std::string_view)>;

void write(Format format, const Report& report, const Sink& sink);

// One line, such as "refused: 2 errors, 1 warning (12 tools in 3 files)".
std::string summary(const Diagnostics& diagnostics, const Totals& totals);

}  // namespace guard::report
