#pragma once

#include <map>
#include <set>
#include <string>

#include "src/compile/analyze.h"
#include "src/manifest/manifest_generated.h"

namespace guard::compile {

struct Privilege {
  manifest::ObjectKind kind = manifest::ObjectKind::Table;
  TableName object;
  manifest::Action action = manifest::Action::Select;

  friend auto operator<=>(const Privilege&, const Privilege&) = default;
};

struct LeastPrivileges {
  // The columns of each. None stands for the whole object.
  std::map<Privilege, std::set<std::string>> granted;
  std::set<std::string> doubts;
  std::set<std::string> gaps;
};

// What a database role needs to run every tool. docs/audit.md lists what each engine demands.
LeastPrivileges least_privileges(const Analysis& analysis);

}  // namespace guard::compile
