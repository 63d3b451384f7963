#pragma once

#include <span>
#include <string>
#include <string_view>

namespace guard::fuzz {

// Takes any bytes. It throws if the product breaks a promise that no sanitizer would notice.
struct Target {
  std::string_view name;
  void (*run)(std::string_view input);
};

std::span<const Target> targets();

void kdl(std::string_view input);
void postgres(std::string_view input);
void sqlite(std::string_view input);
void mysql(std::string_view input);
void ddl(std::string_view input);
void lsp(std::string_view input);
void manifest(std::string_view input);
void mcp(std::string_view input);

// The bytes of testdata/fuzz/tools.kdl, compiled.
std::string compiled_tools();

}  // namespace guard::fuzz
