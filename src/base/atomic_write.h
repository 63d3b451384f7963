#pragma once

#include <string>
#include <string_view>
#include <tl/expected.hpp>

namespace guard {

// Whatever goes wrong, `path` holds either its old content or all of the new. A kill may leave PATH.guardc-tmp, which
// the next write removes.
tl::expected<void, std::string> write_file_atomically(const std::string& path, std::string_view content);

}  // namespace guard
