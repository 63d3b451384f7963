#pragma once

// JSON is written straight into the answer: building a document first would cost more than a point lookup does.

#include <string>
#include <string_view>

#include "src/base/json_string.h"
#include "src/drivers/failure.h"

namespace guard {

std::string base64(std::string_view bytes);

// {"error": {"code": ..., "message": ...}}
std::string failure_json(const Failure& failure);

}  // namespace guard
