#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "src/guardc/command.h"

namespace guard::cli {

enum class Shell : uint8_t { Bash, Zsh, Fish };

inline constexpr std::array<std::string_view, 3> shell_names = {"bash", "zsh", "fish"};

struct FlagSyntax {
  std::string name;  // without its dashes
  std::string help;
  bool takes_value = false;
  std::vector<std::string> choices;  // none means a path
};

struct CommandSyntax {
  std::string name;
  std::string help;
  std::vector<FlagSyntax> flags;
  std::vector<std::string> choices;  // for its argument; none means a path
};

struct CompletionsOptions {
  Shell shell = Shell::Bash;
  std::vector<CommandSyntax> commands;
};

Exit run(const CompletionsOptions& options);

}  // namespace guard::cli
