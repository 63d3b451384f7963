#pragma once

#include <string>

#include "src/drivers/driver.h"

namespace guard {

struct Examination {
  std::string report;  // a line for each finding, and a summary
  bool healthy = false;
};

// Holds the live database and its credential against the manifest. It runs no tool.
Examination examine(const manifest::Manifest& manifest, Driver driver);

}  // namespace guard
