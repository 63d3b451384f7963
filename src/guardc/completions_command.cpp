#include "src/guardc/completions_command.h"

#include <fmt/core.h>

namespace guard::cli {
namespace {

using Commands = std::vector<CommandSyntax>;

std::string words(const std::vector<std::string>& list) {
  std::string out;
  for (const std::string& word : list) out += out.empty() ? word : " " + word;
  return out;
}

// For the inside of single quotes, in all three shells.
std::string quotable(std::string_view text) {
  std::string out;
  for (const char c : text) out += c == '\'' ? R"('\'')" : std::string(1, c);
  return out;
}

std::string bash(const Commands& commands) {
  std::vector<std::string> names;
  std::string cases;
  for (const CommandSyntax& command : commands) {
    names.push_back(command.name);
    std::vector<std::string> flags;
    for (const FlagSyntax& flag : command.flags) {
      flags.push_back("--" + flag.name);
      if (!flag.takes_value) continue;
      cases += fmt::format("    {}:--{}:*) words='{}' ;;\n", command.name, flag.name, words(flag.choices));
    }
    cases += fmt::format("    {}:*:-*) words='{}' ;;\n", command.name, words(flags));
    if (!command.choices.empty())
      cases += fmt::format("    {}:*) words='{}' ;;\n", command.name, words(command.choices));
  }
  return fmt::format(R"(_guardc() {{
  local words=
  case ${{COMP_WORDS[1]}}:$3:$2 in
{}  esac
  if ((COMP_CWORD == 1)); then words='{} --help --version'; fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _guardc guardc
)",
                     cases, words(names));
}

std::string zsh(const Commands& commands) {
  const auto action = [](const std::vector<std::string>& choices) {
    return choices.empty() ? "_files" : fmt::format("({})", words(choices));
  };
  std::string names;
  std::string cases;
  for (const CommandSyntax& command : commands) {
    names += fmt::format("  '{}:{}'\n", command.name, quotable(command.help));
    cases += fmt::format("  {}) _arguments \\\n", command.name);
    for (const FlagSyntax& flag : command.flags) {
      cases += fmt::format("    '*--{}[{}]{}' \\\n", flag.name, quotable(flag.help),
                           flag.takes_value ? ":value:" + action(flag.choices) : "");
    }
    cases += fmt::format("    '*:argument:{}' ;;\n", action(command.choices));
  }
  return fmt::format(R"(#compdef guardc
local -a subcommands=(
{})
if ((CURRENT == 2)); then
  _describe command subcommands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                     names, cases);
}

std::string fish(const Commands& commands) {
  std::string out;
  for (const CommandSyntax& command : commands) {
    out += fmt::format("complete -c guardc -n __fish_use_subcommand -f -a {} -d '{}'\n", command.name,
                       quotable(command.help));
    const std::string within = fmt::format("complete -c guardc -n '__fish_seen_subcommand_from {}'", command.name);
    for (const FlagSyntax& flag : command.flags) {
      const std::string value = flag.choices.empty() ? " -r" : fmt::format(" -x -a '{}'", words(flag.choices));
      out += fmt::format("{} -l {}{} -d '{}'\n", within, flag.name, flag.takes_value ? value : "", quotable(flag.help));
    }
    if (!command.choices.empty()) out += fmt::format("{} -f -a '{}'\n", within, words(command.choices));
  }
  return out;
}

}  // namespace

Exit run(const CompletionsOptions& options) {
  constexpr std::array scripts = {bash, zsh, fish};
  print(scripts.at(static_cast<size_t>(options.shell))(options.commands));
  return Exit::Clean;
}

}  // namespace guard::cli
