#include "src/runtime/json_text.h"

#include <fmt/core.h>
#include <sodium.h>

namespace guard {

std::string base64(std::string_view bytes) {
  constexpr int variant = sodium_base64_VARIANT_ORIGINAL;
  std::string text(sodium_base64_encoded_len(bytes.size(), variant) - 1, '\0');
  sodium_bin2base64(text.data(), text.size() + 1, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
                    variant);
  return text;
}

std::string failure_json(const Failure& failure) {
  return fmt::format(R"({{"error":{{"code":"{}","message":{}}}}})", name_of(failure.code),
                     json_string(failure.message));
}

}  // namespace guard
