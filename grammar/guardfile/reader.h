#pragma once

#include "src/base/diagnostic.h"
#include "src/base/files.h"
#include "src/model/guardfile.h"
#include "src/model/policy_set.h"

namespace guard::guardfile {

// Whether the user named the file, or a folder walk came upon it.
enum class Found : uint8_t { Named, Walked };

// The path of text that has none, and so cannot inherit.
inline constexpr std::string_view standard_input_path = "<stdin>";

struct Reading {
  // What could be read. With errors it is partial, and still worth checking.
  Guardfile guardfile;
  PolicySet policy;          // the outside one, and then those of the guardfile
  bool is_guardfile = true;  // false for other families and other KDL
};

// `outside` is the `--policy`, which can add tools and inputs whose names the guardfile must leave free.
Reading read(const Source& source, Found found, Files& files, Diagnostics& diagnostics, const PolicySet& outside = {});

// A `--policy` file.
Controls read_controls(const Source& source, Diagnostics& diagnostics);

// Whether a finding says only that the file cannot be served by itself, which is no fault in a base for `inherit`.
bool is_about_serving_alone(const Diagnostic& diagnostic);

// What an excerpt of this file must mask, in order: each `literal`, and any other string that holds a password.
std::vector<Span> secret_spans(const Source& source);

}  // namespace guard::guardfile
