#include "src/runtime/value_chain.h"

#include <fmt/core.h>

#include <cstdlib>

#include "src/base/files.h"
#include "src/base/text.h"

namespace guard {
namespace {

tl::expected<std::string, std::string> resolve(const manifest::ValueSource& source) {
  std::string address = source.address()->str();
  switch (source.provider()) {
    case manifest::Provider::Env: {
      const char* value = std::getenv(address.c_str());
      if (value != nullptr && *value != '\0') return value;
      return tl::unexpected(fmt::format("env {} is {}", address, value == nullptr ? "not set" : "empty"));
    }
    case manifest::Provider::File: {
      const auto content = read_file(address);
      if (!content) return tl::unexpected(fmt::format("file {}: {}", address, content.error()));
      const size_t start = content->starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
      const std::string_view value = trim(std::string_view(*content).substr(start));
      if (!value.empty()) return std::string(value);
      return tl::unexpected(fmt::format("file {} is empty", address));
    }
    case manifest::Provider::Literal:
      if (!address.empty()) return address;
      break;
  }
  return tl::unexpected<std::string>("a literal is empty");
}

}  // namespace

tl::expected<std::string, std::string> resolve_chain(const FrozenChain& chain) {
  std::string tried;
  for (const manifest::ValueSource* source : chain) {
    auto value = resolve(*source);
    if (value) return value;
    tried += (tried.empty() ? "" : "; ") + value.error();
  }
  return tl::unexpected(tried);
}

}  // namespace guard
