#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "src/manifest/manifest.h"

namespace guard {

inline constexpr std::string_view redaction_mask = "[redacted]";

// `text` with each match of those patterns masked, or nothing if there is none. Takes linear time.
std::optional<std::string> redact(std::string_view text, std::span<const manifest::Redaction> patterns);

}  // namespace guard
