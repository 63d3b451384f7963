#include "grammar/sql/postgres/lexer.h"

#include <algorithm>
#include <utility>

#include "src/base/text.h"

namespace guard::sql::postgres {
namespace {

constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_newline(char c) { return c == '\n' || c == '\r'; }

}  // namespace

bool Lexeme::is(std::string_view spelling) const { return equal_ignoring_ascii_case(text, spelling); }

bool Lexeme::is_any(std::initializer_list<std::string_view> spellings) const {
  return std::ranges::any_of(spellings, [this](std::string_view spelling) { return is(spelling); });
}

std::string Lexeme::name() const {
  if (kind != TokenKind::QuotedName) return ascii_lower(text);
  std::string name;
  for (size_t i = text.find('"') + 1; i + 1 < text.size(); i += text[i] == '"' ? 2 : 1) name += text[i];
  return name;
}

Lexeme Lexer::next() {
  skip_space();
  at_ = std::min(at_, text_.size());
  const size_t begin = at_;
  const TokenKind kind = at_ < text_.size() ? scan() : TokenKind::Symbol;
  at_ = std::min(at_, text_.size());
  return {{kind, {static_cast<uint32_t>(begin), static_cast<uint32_t>(at_)}}, text_.substr(begin, at_ - begin)};
}

bool Lexer::accept(std::string_view spelling) {
  const size_t before = at_;
  if (next().is(spelling)) return true;
  at_ = before;
  return false;
}

std::string_view Lexer::take_until(std::initializer_list<std::string_view> stops) {
  const size_t begin = peek().span.begin;
  size_t end = begin;
  size_t depth = 0;
  bool after_dot = false;
  while (const Lexeme token = next()) {
    const bool closes = token.is(")") || token.is("]");
    if (depth == 0 && (closes || (!after_dot && token.is_any(stops)))) break;
    if (token.is("(") || token.is("[")) ++depth;
    if (closes) --depth;
    after_dot = token.is(".");
    end = token.span.end;
  }
  at_ = end;
  return text_.substr(begin, end - begin);
}

bool Lexer::at_comment() const { return (ahead() == '-' && ahead(1) == '-') || (ahead() == '/' && ahead(1) == '*'); }

void Lexer::skip_line() {
  while (at_ < text_.size() && !is_newline(ahead())) ++at_;
}

void Lexer::skip_block_comment() {
  size_t depth = 0;
  do {
    const bool opens = ahead() == '/' && ahead(1) == '*';
    const bool closes = ahead() == '*' && ahead(1) == '/';
    if (opens) ++depth;
    if (closes) --depth;
    at_ += opens || closes ? 2 : 1;
  } while (depth > 0 && at_ < text_.size());
  unclosed_ = depth > 0;
}

void Lexer::skip_space() {
  while (true) {
    while (is_space(ahead())) ++at_;
    if (!at_comment()) return;
    if (ahead() == '-') {
      skip_line();
    } else {
      skip_block_comment();
    }
  }
}

TokenKind Lexer::scan() {
  const char first = ahead();
  if (starts_word(first)) return scan_word();
  if (first == '$') return scan_dollar();
  if (first == '\'' || first == '"') {
    scan_quoted(false);
    return first == '"' ? TokenKind::QuotedName : TokenKind::String;
  }
  if (is_digit(first) || (first == '.' && is_digit(ahead(1)))) {
    scan_number();
    return TokenKind::Number;
  }
  scan_symbol();
  return TokenKind::Symbol;
}

TokenKind Lexer::scan_word() {
  const char prefix = ascii_lower(ahead());
  if (ahead(1) == '\'' && (prefix == 'e' || prefix == 'b' || prefix == 'x' || prefix == 'n')) {
    ++at_;
    scan_quoted(prefix == 'e');
    return TokenKind::String;
  }
  if (prefix == 'u' && ahead(1) == '&' && (ahead(2) == '\'' || ahead(2) == '"')) {
    at_ += 2;
    return scan();
  }
  while (continues_word(ahead())) ++at_;
  return TokenKind::Word;
}

TokenKind Lexer::scan_dollar() {
  const size_t begin = at_++;
  if (is_digit(ahead())) {
    while (is_digit(ahead())) ++at_;
    return TokenKind::Placeholder;
  }
  while (starts_word(ahead()) || is_digit(ahead())) ++at_;
  if (ahead() != '$') {
    at_ = begin + 1;
    return TokenKind::Symbol;
  }
  const std::string_view tag = text_.substr(begin, ++at_ - begin);
  const size_t close = text_.find(tag, at_);
  unclosed_ = close == std::string_view::npos;
  at_ = unclosed_ ? text_.size() : close + tag.size();
  return TokenKind::String;
}

void Lexer::scan_quoted(bool backslash_escapes) {
  const char quote = text_[at_++];
  while (at_ < text_.size()) {
    const char c = text_[at_++];
    if ((c == '\\' && backslash_escapes) || (c == quote && ahead() == quote)) {
      ++at_;
    } else if (c == quote && (quote == '"' || !string_continues())) {
      return;
    }
  }
  unclosed_ = true;
}

// Two strings with a line break between them are one, and the second keeps the first's escapes.
bool Lexer::string_continues() {
  const size_t end = at_;
  bool line_break = false;
  while (is_space(ahead()) || (ahead() == '-' && ahead(1) == '-')) {
    line_break = line_break || is_newline(ahead());
    if (text_[at_++] == '-') skip_line();
  }
  const bool continues = line_break && ahead() == '\'';
  at_ = continues ? at_ + 1 : end;
  return continues;
}

void Lexer::scan_number() {
  while (is_digit(ahead())) ++at_;
  if (ahead() == '.' && ahead(1) != '.') ++at_;
  while (is_digit(ahead())) ++at_;
  if (ascii_lower(ahead()) == 'e' && (ahead(1) == '+' || ahead(1) == '-') && is_digit(ahead(2))) at_ += 2;
  // An exponent, and also the 0x1F and 1_000 of newer servers.
  while (starts_word(ahead()) || is_digit(ahead())) ++at_;
}

void Lexer::scan_symbol() {
  const char first = text_[at_++];
  if (is_operator(first)) {
    while (is_operator(ahead()) && !at_comment()) ++at_;
  } else if ((first == ':' && (ahead() == ':' || ahead() == '=')) || (first == '.' && ahead() == '.')) {
    ++at_;
  }
}

std::string without_comments(std::string_view text) {
  std::string bare(text);
  Lexer lexer(text);
  for (Lexeme previous = lexer.next(), token = lexer.next(); token; previous = std::exchange(token, lexer.next())) {
    if (previous.kind != TokenKind::Word && token.kind != TokenKind::Word) continue;
    const std::string_view gap = text.substr(previous.span.end, token.span.begin - previous.span.end);
    if (!trim(gap).empty()) bare.replace(previous.span.end, gap.size(), gap.size(), ' ');
  }
  return bare;
}

}  // namespace guard::sql::postgres
