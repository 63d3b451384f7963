#pragma once

#include <string>
#include <vector>

#include "grammar/guardfile/reader.h"

namespace guard::cli {

struct Input {
  std::string path;
  guardfile::Found found = guardfile::Found::Named;
};

struct Inputs {
  std::vector<Input> files;
  std::vector<std::string> troubles;  // folders that cannot be read
};

// The named files, and the .kdl files that git does not ignore in the named folders: each once, sorted by path.
// Links to folders are not followed.
Inputs find_inputs(const std::vector<std::string>& paths);

}  // namespace guard::cli
