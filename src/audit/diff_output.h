#pragma once

#include "src/audit/diff.h"

namespace guard::audit {

enum class DiffFormat : uint8_t { Human, Markdown, Json };

inline constexpr std::array<std::string_view, 3> diff_format_names = {"human", "markdown", "json"};

std::string render(const Diff& diff, DiffFormat format);

}  // namespace guard::audit
