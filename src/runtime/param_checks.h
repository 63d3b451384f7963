#pragma once

#include <string>

#include "src/drivers/driver.h"

namespace guard {

BoundValue value_of(const manifest::Scalar& scalar);

// A value as JSON text.
void append_json_value(std::string& out, const BoundValue& value);

// What is wrong with a value of the param's type, or an item of its list, as "must be ...". Nothing if it passes.
// It never repeats the value, which may be pinned.
std::string unmet_constraint(const manifest::Param& param, const BoundValue& value);

}  // namespace guard
