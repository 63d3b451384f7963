#include "src/guardc/explain_command.h"

#include <fmt/core.h>

#include "checks/checks.h"
#include "src/base/text.h"
#include "src/compile/waivers.h"

namespace guard::cli {
namespace {

constexpr size_t page_width = 100;

std::string indented(std::string_view text) {
  std::string out = "    ";
  for (const char c : trim(text)) (out += c) += c == '\n' ? "    " : "";
  return out;
}

// Fills each paragraph's lines. A blank line ends a paragraph.
std::string filled(std::string_view text) {
  std::string out;
  size_t column = 0;
  for (text = trim(text); !text.empty();) {
    const std::string_view word = text.substr(0, text.find_first_of(" \n"));
    if (column > 0) {
      const bool fits = column + 1 + word.size() <= page_width;
      out += fits ? ' ' : '\n';
      column = fits ? column + 1 : 0;
    }
    out += word;
    column += word.size();
    text.remove_prefix(word.size());
    if (text.starts_with("\n\n")) out += "\n\n", column = 0;
    text = trim(text);
  }
  return out;
}

std::string rule_list() {
  size_t width = 0;
  for (const checks::Rule* rule : checks::all_rules()) width = std::max(width, rule->name.size());
  std::string list;
  for (const checks::Rule* rule : checks::all_rules()) {
    list += fmt::format("{:{}}  {:7}  {}\n", rule->name, width, report::name_of(rule->severity), rule->summary);
  }
  return list;
}

}  // namespace

Exit run(const ExplainOptions& options) {
  if (options.rule.empty()) {
    print(rule_list());
    return Exit::Clean;
  }
  const checks::Rule* rule = checks::find_rule(options.rule);
  if (rule == nullptr) {
    return trouble(
        fmt::format("there is no rule `{}`; {}", options.rule, compile::help_for_unknown_rule(options.rule)));
  }
  print(fmt::format("{}[{}]: {}\n\n{}\n\nExample:\n\n{}\n\nHow to fix it:\n\n{}\n", report::name_of(rule->severity),
                    rule->name, rule->summary, filled(rule->why), indented(rule->example), filled(rule->fix)));
  return Exit::Clean;
}

}  // namespace guard::cli
