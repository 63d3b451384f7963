#pragma once

#include <string>
#include <utility>
#include <vector>

#include "src/drivers/driver.h"

namespace guard {

BoundValue value_of(const manifest::Scalar& scalar);

// A value as JSON text.
void append_json_value(std::string& out, const BoundValue& value);

// What a param demands of its value, or of each item of its list.
class Constraints {
 public:
  explicit Constraints(const manifest::Param& param);

  const manifest::Param& param() const { return param_; }
  // What is wrong with a value of the param's type, as "must be ...". Nothing if it passes.
  // It never repeats the value, which may be pinned.
  std::string unmet_by(const BoundValue& value) const;

 private:
  // A number or flag, or else a text. Not a variant: GCC 12 at -O3 loses bytes of one that can hold a long double.
  using Choice = std::pair<long double, std::string_view>;

  static Choice choice_of(const manifest::Scalar* scalar);
  static Choice choice_of(const BoundValue& value);
  std::string unmet_choice(const BoundValue& value) const;

  const manifest::Param& param_;
  std::vector<Choice> sorted_choices_;  // only for a list, which looks up many
};

}  // namespace guard
