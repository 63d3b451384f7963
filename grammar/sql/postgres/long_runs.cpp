#include "grammar/sql/postgres/long_runs.h"

#include <fmt/core.h>

#include <algorithm>

#include "grammar/sql/postgres/lexer.h"
#include "src/base/input_limits.h"

namespace guard::sql::postgres {
namespace {

constexpr size_t longest_run = limits::sql_depth;
// PostgreSQL's own limit on an operator, which only a chain of signs gets round.
constexpr size_t longest_operator = 63;

Fault run_fault(size_t offset, size_t limit, std::string_view what) {
  const auto at = static_cast<uint32_t>(offset);
  return {FaultKind::Unsupported, {at, at + 1}, fmt::format("more than {} {} in a row", limit, what)};
}

// The first run of more operator characters than that, if any. It must cover one of the bytes that are tried.
std::string_view first_operator_run(std::string_view text, size_t limit) {
  for (size_t tried = limit; tried < text.size(); tried += limit) {
    if (!is_operator(text[tried])) continue;
    size_t begin = tried;
    while (begin > 0 && is_operator(text[begin - 1])) --begin;
    while (tried < text.size() && is_operator(text[tried])) ++tried;
    if (tried - begin > limit) return text.substr(begin, tried - begin);
  }
  return {};
}

// The rest of a run is read again at each comment that opens inside it, so a mere banner is harmless.
std::string_view first_run_around_comment(std::string_view text) {
  while (true) {
    const std::string_view run = first_operator_run(text, longest_run);
    if (run.empty() || run.find("/*", 1) != std::string_view::npos) return run;
    text = {run.end(), text.end()};
  }
}

// Spares most statements the lexer.
bool may_have_run(std::string_view text) {
  const auto has_many = [&](char c) { return static_cast<size_t>(std::ranges::count(text, c)) > longest_run; };
  return !first_operator_run(text, longest_operator).empty() ||
         (text.size() > longest_run && (has_many('.') || has_many('-')));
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
      const auto run = first_run_around_comment(text.substr(unquoted_from, token.span.begin - unquoted_from));
      if (!run.empty()) return run_fault(run.begin() - text.begin() + longest_run, longest_run, "operator characters");
      unquoted_from = token.span.end;
    }
    if (!token) return std::nullopt;
    if (token.kind == TokenKind::Symbol && token.text.size() > longest_operator) {
      return run_fault(token.span.begin + longest_operator, longest_operator, "operator characters");
    }

    if (token.text == ".") {
      ++dots;
    } else if (previous.text != ".") {
      dots = 0;
    }
    signs = token.kind == TokenKind::Symbol ? signs + std::ranges::count(token.text, '-') : 0;
    if (dots > longest_run) return run_fault(token.span.begin, longest_run, "dotted names");
    if (signs > longest_run) return run_fault(token.span.begin, longest_run, "minus signs");
  }
}

}  // namespace guard::sql::postgres
