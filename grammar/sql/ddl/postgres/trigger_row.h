#pragma once

#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "grammar/sql/tree/arena.h"

namespace guard::sql::postgres {

// Follows what a trigger function does to the row that it hands back, under whatever name.
class TriggerRow {
 public:
  void assign(std::string_view record, std::string_view field) { assigned_.emplace_back(record, field); }
  // Handing the row back reads none of it. This gives what is left of RETURN's expression without that.
  std::string_view hand_back(std::string_view expression, Arena& arena);

  std::vector<std::string_view> assigned_columns() const;

 private:
  std::vector<std::pair<std::string_view, std::string_view>> assigned_;
  std::unordered_set<std::string> returned_{"new"};
};

}  // namespace guard::sql::postgres
