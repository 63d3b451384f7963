#pragma once

#include <string_view>

namespace guard::guardfile {

// Whether a URL or DSN spells out a password.
bool holds_password(std::string_view text);

}  // namespace guard::guardfile
