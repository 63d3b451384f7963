#pragma once

#include "src/base/diagnostic.h"
#include "src/base/files.h"
#include "src/model/guardfile.h"

namespace guard::guardfile {

// Whether the user named the file, or a folder walk came upon it.
enum class Found : uint8_t { Named, Walked };

struct Reading {
  // What could be read. With errors it is partial, and still worth checking.
  Guardfile guardfile;
  bool is_guardfile = true;  // false for other families and other KDL
};

Reading read(const Source& source, Found found, Files& files, Diagnostics& diagnostics);

// A `--policy` file.
Controls read_controls(const Source& source, Diagnostics& diagnostics);

}  // namespace guard::guardfile
