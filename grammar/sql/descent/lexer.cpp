#include "grammar/sql/descent/lexer.h"

#include <algorithm>
#include <utility>

#include "src/base/text.h"

namespace guard::sql::descent {
namespace {

TokenKind token_kind(Lex kind) {
  switch (kind) {
    case Lex::Word:
    case Lex::Variable:
    case Lex::SystemVariable:
      return TokenKind::Word;
    case Lex::QuotedName:
      return TokenKind::QuotedName;
    case Lex::String:
    case Lex::Bytes:
      return TokenKind::String;
    case Lex::Integer:
    case Lex::Decimal:
    case Lex::Float:
      return TokenKind::Number;
    case Lex::Placeholder:
      return TokenKind::Placeholder;
    case Lex::End:
    case Lex::Symbol:
    case Lex::Invalid:
      break;
  }
  return TokenKind::Symbol;
}

}  // namespace

Lexer::Lexer(std::string_view text, Reading reading, Arena& arena) : text_(text), reading_(reading), arena_(arena) {
  if (reading == Reading::Script && text.starts_with(byte_order_mark)) position_ = byte_order_mark.size();
}

void Lexer::read_statement(std::vector<Lexeme>& lexemes) {
  // While a "(" is open, its `closer` holds the position of the one around it.
  constexpr uint32_t none = UINT32_MAX;
  uint32_t open = none;
  while (true) {
    const auto here = static_cast<uint32_t>(lexemes.size());
    Lexeme& lexeme = lexemes.emplace_back(next());
    if (lexeme.kind == Lex::End) {
      while (open != none) open = std::exchange(lexemes[open].closer, here);
      return;
    }
    if (lexeme.key == "(") {
      lexeme.closer = std::exchange(open, here);
    } else if (lexeme.key == ")" && open != none) {
      open = std::exchange(lexemes[open].closer, here);
    }
  }
}

std::vector<Token> Lexer::tokens() {
  std::vector<Token> tokens;
  for (Lexeme lexeme = next(); !lexeme.span.empty(); lexeme = next()) {
    tokens.push_back({token_kind(lexeme.kind), lexeme.span});
  }
  return tokens;
}

size_t Lexer::past(std::string_view mark, size_t at) const {
  const size_t found = text_.find(mark, at);
  return found == std::string_view::npos ? text_.size() : found + mark.size();
}

size_t Lexer::quoted_end(size_t open, bool backslash_escapes) const {
  const char quote = text_[open];
  for (size_t at = open + 1; at < text_.size(); ++at) {
    if (text_[at] == quote) {
      if (byte(++at) != quote) return at;
    } else if (backslash_escapes && text_[at] == '\\') {
      ++at;
    }
  }
  return std::string_view::npos;
}

size_t Lexer::number_end() const {
  size_t end = run_end(position_, is_digit);
  if (byte(end) == '.') end = run_end(end + 1, is_digit);
  if (ascii_lower(byte(end)) != 'e') return end;
  const size_t exponent = end + (byte(end + 1) == '+' || byte(end + 1) == '-' ? 2 : 1);
  return is_digit(byte(exponent)) ? run_end(exponent, is_digit) : end;
}

Lexeme Lexer::take(Lex kind, size_t end) { return take(kind, end, text_.substr(position_, end - position_)); }

Lexeme Lexer::take(Lex kind, size_t end, std::string_view text) {
  const Span span = span_to(end);
  position_ = end;
  return {.kind = kind, .span = span, .text = text};
}

Lexeme Lexer::take_word(size_t end) {
  Lexeme word = take(Lex::Word, end);
  word.key = lower_case(word.text, arena_);
  return word;
}

Lexeme Lexer::take_number(size_t end) {
  Lexeme number = take(Lex::Integer, end);
  for (const char c : number.text) {
    if (!is_digit(c)) number.kind = c == '.' ? Lex::Decimal : Lex::Float;
  }
  return number;
}

Lexeme Lexer::take_unclosed() { return take(Lex::Invalid, text_.size(), "this quote is never closed"); }

Lexeme Lexer::take_quoted(Lex kind, size_t open) {
  const size_t end = quoted_end(open, false);
  if (end == std::string_view::npos) return take_unclosed();
  const char quote = text_[open];
  const std::string_view inside = text_.substr(open + 1, end - open - 2);
  if (inside.find(quote) == std::string_view::npos) return take(kind, end, inside);

  const std::span<char> content = arena_.array<char>(inside.size());
  size_t size = 0;
  for (size_t at = 0; at < inside.size(); at += inside[at] == quote ? 2 : 1) content[size++] = inside[at];
  return take(kind, end, {content.data(), size});
}

Lexeme Lexer::take_symbol(std::initializer_list<std::string_view> long_symbols) {
  size_t size = 1;
  // No symbol goes on with a space or a word, and that is what follows most.
  if (const char second = byte(position_ + 1); second != ' ' && !is_word_byte(second)) {
    const std::string_view rest = text_.substr(position_);
    const auto* found = std::ranges::find_if(long_symbols, [&](auto symbol) { return rest.starts_with(symbol); });
    if (found != long_symbols.end()) size = found->size();
  }
  Lexeme symbol = take(Lex::Symbol, position_ + size);
  symbol.key = symbol.text;
  return symbol;
}

std::string_view lower_case(std::string_view text, Arena& arena) {
  if (std::ranges::all_of(text, [](char c) { return c == ascii_lower(c); })) return text;
  const std::span<char> lower = arena.array<char>(text.size());
  std::ranges::transform(text, lower.begin(), [](char c) { return ascii_lower(c); });
  return {lower.data(), lower.size()};
}

}  // namespace guard::sql::descent
