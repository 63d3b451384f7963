#pragma once

#include <string>
#include <string_view>

namespace guard {

// Two digits a byte, as PostgreSQL prints a bytea after its `\x`.
std::string hex_of(std::string_view bytes);
// Reads as many whole bytes as `hex` starts with.
std::string bytes_of_hex(std::string_view hex);

}  // namespace guard
