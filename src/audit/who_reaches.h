#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "src/manifest/manifest.h"

namespace guard::audit {

struct Reacher {
  std::string tool;
  std::string reaches;  // the table or column that matched
  manifest::Operations operations{};
  bool certain = true;
  std::vector<std::string> routes;
};

struct Reachers {
  std::string target;
  bool checked_against_schema = false;
  std::vector<Reacher> found;
  std::string near_miss;  // where none is found, a name that some tool does reach
};

// `target` is a table or a column, named as in a policy: in any case, with or without a schema, and with `*`.
Reachers who_reaches(const manifest::Manifest& manifest, std::string_view target);

std::string to_text(const Reachers& reachers);

}  // namespace guard::audit
