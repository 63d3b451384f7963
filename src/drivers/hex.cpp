#include "src/drivers/hex.h"

#include <sodium.h>

namespace guard {

std::string hex_of(std::string_view bytes) {
  std::string hex(2 * bytes.size(), '\0');
  sodium_bin2hex(hex.data(), hex.size() + 1, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  return hex;
}

std::string bytes_of_hex(std::string_view hex) {
  hex.remove_suffix(hex.size() % 2);
  std::string bytes(hex.size() / 2, '\0');
  size_t size = 0;
  const char* end = nullptr;
  sodium_hex2bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), hex.data(), hex.size(), nullptr, &size,
                 &end);
  bytes.resize(size);
  return bytes;
}

}  // namespace guard
