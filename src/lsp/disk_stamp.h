#pragma once

#include <string>

namespace guard::lsp {

// A value that changes when a file under this file, folder or glob is written, added or removed.
size_t disk_stamp(const std::string& path);

}  // namespace guard::lsp
