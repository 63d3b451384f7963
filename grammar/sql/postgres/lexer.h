#pragma once

// Finds token boundaries, for placing carets and for cutting scripts into statements. It decides nothing about what a
// statement may do: libpg_query has its own scanner, whose public form stops at the first error and misplaces ends.

#include <optional>
#include <string>
#include <string_view>

#include "grammar/sql/tree/parsed.h"
#include "src/base/scalar_text.h"

namespace guard::sql::postgres {

constexpr bool starts_word(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}
constexpr bool continues_word(char c) { return starts_word(c) || is_digit(c) || c == '$'; }
constexpr bool is_operator(char c) { return std::string_view("+-*/<>=~!@#%^&|`?").find(c) != std::string_view::npos; }

struct Lexeme : Token {
  std::string_view text;  // empty at the end of input

  explicit operator bool() const { return !text.empty(); }
  // Whether this is that keyword or symbol.
  bool is(std::string_view spelling) const;
  bool is_any(std::initializer_list<std::string_view> spellings) const;
  bool is_name() const { return kind == TokenKind::Word || kind == TokenKind::QuotedName; }
  // A word in lower case, or a quoted name without its quotes.
  std::string name() const;
};

class Lexer {
 public:
  explicit Lexer(std::string_view text, size_t offset = 0) : text_(text), at_(offset) {}

  // Skips comments. A quote that never closes runs to the end.
  Lexeme next();
  Lexeme peek() const { return Lexer(*this).next(); }
  // Takes the next token if it is that keyword or symbol.
  bool accept(std::string_view spelling);
  // Takes tokens up to, and without, the first of `stops` that is outside brackets, or a closing bracket too many.
  std::string_view take_until(std::initializer_list<std::string_view> stops);
  // Whether a quote or a comment ran to the end without closing.
  bool unclosed() const { return unclosed_; }
  size_t offset() const { return at_; }
  void seek(size_t offset) { at_ = offset; }

 private:
  char ahead(size_t distance = 0) const { return at_ + distance < text_.size() ? text_[at_ + distance] : '\0'; }
  bool at_comment() const;
  void skip_line();
  void skip_block_comment();
  void skip_space();
  TokenKind scan();
  TokenKind scan_word();
  TokenKind scan_dollar();
  void scan_quoted(bool backslash_escapes);
  bool string_continues();
  void scan_number();
  void scan_symbol();

  std::string_view text_;
  size_t at_;
  bool unclosed_ = false;
};

// With spaces for the comments that touch a word. Those between two strings stay, since they keep the two apart.
std::string without_comments(std::string_view text);

}  // namespace guard::sql::postgres
