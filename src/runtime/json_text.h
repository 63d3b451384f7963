#pragma once

// JSON is written straight into the answer: building a document first would cost more than a point lookup does.

#include <span>
#include <string>
#include <string_view>

#include "src/drivers/failure.h"

namespace guard {

// With its quotes. A byte that is not UTF-8 becomes U+FFFD.
void append_json_string(std::string& out, std::string_view text);
std::string json_string(std::string_view text);

// "unknown tool `x`; did you mean `y`?"
std::string unknown_name(std::string_view kind, std::string_view name, std::span<const std::string_view> known);

std::string base64(std::string_view bytes);

// {"error": {"code": ..., "message": ...}}
std::string failure_json(const Failure& failure);

}  // namespace guard
