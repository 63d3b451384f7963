#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "src/drivers/failure.h"

namespace guard::sqlite_driver {

struct Dsn {
  std::string file;                  // a path, or a `file:` URI
  std::vector<std::string> pragmas;  // `name=value`, only those that cannot weaken a guard
  int busy_timeout_ms = 5000;
  bool read_only = false;
};

Fallible<Dsn> parse_dsn(std::string_view text);

}  // namespace guard::sqlite_driver
