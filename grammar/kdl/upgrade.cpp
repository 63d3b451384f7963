#include "grammar/kdl/upgrade.h"

#include <fmt/core.h>

#include "grammar/kdl/quoting.h"

namespace guard::kdl {
namespace {

// Keeps the lines of a long statement where it can: with no margin, a raw string holds them as they are.
std::string respell(std::string_view content) {
  if (content.find('\n') == std::string_view::npos) return quote(content);
  const std::string lines = fmt::format("#\"\"\"\n{}\n\"\"\"#", content);
  const Quoting quoting = read_quoting(lines, 0, Version::Two);
  std::string meaning;
  decode(lines, quoting, meaning, nullptr);
  return meaning == content && quoting.whole.end == lines.size() ? lines : quote(content);
}

}  // namespace

std::vector<Edit> upgrade_edits(const Document& document) {
  std::vector<Edit> edits;
  for (const Token& token : document.tokens) {
    const Value value = document.value_of(token);
    if (value.kind == Kind::Boolean || value.kind == Kind::Null) {
      edits.push_back({value.location, fmt::format("#{}", value.text)});
    } else if (token.decoded || value.text.find('\n') != std::string_view::npos) {
      std::string spelling = respell(value.text);
      if (spelling != value.location.text()) edits.push_back({value.location, std::move(spelling)});
    }
  }
  return edits;
}

}  // namespace guard::kdl
