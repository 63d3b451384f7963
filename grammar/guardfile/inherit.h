#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "grammar/guardfile/reporter.h"
#include "src/base/files.h"

namespace guard::guardfile {

// The nodes in force once `inherit` is followed. A base's come before its child's.
struct Merged {
  std::vector<Node> siblings;  // with every `wrap`
  // What `wrap` holds. The grants are apart, as a pass over thousands of them is slow.
  std::vector<Node> grants;
  std::vector<Node> settings;
  // False where a base is missing or misshapen, so that what seems absent may not be.
  bool complete = true;
  std::optional<Located<std::string_view>> other_family;
};

// The first of `documents` is the guardfile, and has a `wrap`. Its bases are added there.
Merged merge(std::deque<kdl::Document>& documents, Files& files, Diagnostics& syntax, Reporter& report);

}  // namespace guard::guardfile
