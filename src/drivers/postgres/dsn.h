#pragma once

#include <string>
#include <vector>

#include "src/drivers/dsn_text.h"
#include "src/drivers/failure.h"

namespace guard::postgres_driver {

struct Dsn {
  std::string url;  // without its query; empty for the key=value form
  // Both libpq's own keywords and, as pgx allows, settings for the server.
  std::vector<DsnOption> options;
};

Fallible<Dsn> parse_dsn(std::string_view text);

}  // namespace guard::postgres_driver
