#include "grammar/sql/postgres/long_runs.h"

#include <fmt/core.h>

#include <algorithm>

#include "grammar/sql/postgres/lexer.h"
#include "src/base/input_limits.h"

namespace guard::sql::postgres {
namespace {

constexpr size_t longest_run = limits::sql_depth;

Fault run_fault(size_t offset, std::string_view what) {
  const auto at = static_cast<uint32_t>(offset);
  return {FaultKind::Unsupported, {at, at + 1}, fmt::format("more than {} {} in a row", longest_run, what)};
}

// Where the first such run passes the limit, or npos. Any run that long covers one of the bytes that are tried.
size_t find_operator_run(std::string_view text) {
  for (size_t tried = longest_run; tried < text.size(); tried += longest_run) {
    if (!is_operator(text[tried])) continue;
    size_t begin = tried;
    while (begin > 0 && is_operator(text[begin - 1])) --begin;
    const std::string_view run = text.substr(begin, longest_run + 1);
    if (run.size() > longest_run && std::ranges::all_of(run, is_operator)) return begin + longest_run;
  }
  return std::string_view::npos;
}

// Spares most long statements the lexer.
bool may_have_run(std::string_view text) {
  if (text.size() <= longest_run) return false;
  return static_cast<size_t>(std::ranges::count(text, '.')) > longest_run ||
         static_cast<size_t>(std::ranges::count(text, '-')) > longest_run ||
         find_operator_run(text) != std::string_view::npos;
}

}  // namespace

std::optional<Fault> overlong_run(std::string_view text) {
  if (!may_have_run(text)) return std::nullopt;
  size_t unquoted_from = 0;
  size_t dots = 0;
  size_t signs = 0;
  Lexer lexer(text);
  for (Lexeme previous, token = lexer.next();; previous = token, token = lexer.next()) {
    if (!token || token.kind == TokenKind::String || token.kind == TokenKind::QuotedName) {
      const size_t run = find_operator_run(text.substr(unquoted_from, token.span.begin - unquoted_from));
      if (run != std::string_view::npos) return run_fault(unquoted_from + run, "operator characters");
      unquoted_from = token.span.end;
    }
    if (!token) return std::nullopt;

    if (token.text == ".") {
      ++dots;
    } else if (previous.text != ".") {
      dots = 0;
    }
    signs = token.kind == TokenKind::Symbol ? signs + std::ranges::count(token.text, '-') : 0;
    if (dots > longest_run) return run_fault(token.span.begin, "dotted names");
    if (signs > longest_run) return run_fault(token.span.begin, "minus signs");
  }
}

}  // namespace guard::sql::postgres
