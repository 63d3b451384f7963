#pragma once

// What migration tools read from file names.

#include <string>
#include <string_view>
#include <vector>

namespace guard::catalog {

inline std::string_view file_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// Whether the file, or the folder of an up or migration file, is named as a migration is: 002_x.go, V2__x.java.
bool has_version(std::string_view path);

bool is_flyway_migration(std::string_view path);

// Leaves out the files that only undo or verify, and those that a baseline replaces.
std::vector<std::string> in_run_order(std::vector<std::string> paths);

}  // namespace guard::catalog
