#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "grammar/sql/tree/arena.h"
#include "grammar/sql/tree/parsed.h"
#include "src/base/scalar_text.h"

namespace guard::sql::descent {

enum class Lex : uint8_t {
  End,  // of a statement: a `;`, a script's DELIMITER, or the end of the text
  Word,
  QuotedName,
  String,
  Bytes,
  Integer,
  Decimal,
  Float,
  Placeholder,
  Variable,        // MySQL's @name, and the @host of an account
  SystemVariable,  // MySQL's @@name
  Symbol,
  Invalid,  // `text` says what is wrong
};

struct Lexeme {
  Lex kind = Lex::End;
  bool reserved = false;  // a Word that is no name
  uint32_t closer = 0;    // for "(", the position of its ")" or of the End
  Span span;
  std::string_view key;   // a Symbol, or a Word that may be a keyword, in lower case; else empty
  std::string_view text;  // without quotes, escapes or a leading @
};

enum class Reading : uint8_t {
  // One statement that will be run: whatever a server could read in two ways is refused.
  Statement,
  // A schema file, read as the engine's own client would with default settings: the inside of /*!50001 ... */ is code,
  // DELIMITER lines are obeyed, and the forms that only triggers and routines allow are accepted.
  Script,
};

// `text` itself, where it has no capital.
std::string_view lower_case(std::string_view text, Arena& arena);

// What the dialects' lexers share.
class Lexer {
 public:
  Lexer(std::string_view text, Reading reading, Arena& arena);
  Lexer(const Lexer&) = delete;
  Lexer& operator=(const Lexer&) = delete;
  virtual ~Lexer() = default;

  // Appends the lexemes of the next statement, and its End.
  void read_statement(std::vector<Lexeme>& lexemes);
  std::vector<Token> tokens();

  std::string_view text() const { return text_; }
  Reading reading() const { return reading_; }
  Arena& arena() const { return arena_; }
  std::vector<Fault>& faults() { return faults_; }
  // Whether a script has set a DELIMITER other than `;`.
  bool has_delimiter() const { return !delimiter_.empty(); }

 protected:
  // The lexeme at the position, after any space and comments.
  virtual Lexeme next() = 0;

  static constexpr bool is_hex_digit(char c) { return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f'); }
  static constexpr bool is_word_byte(char c) {
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || is_digit(c) || c == '_' || c == '$' || (c & 0x80) != 0;
  }

  char byte(size_t at) const { return at < text_.size() ? text_[at] : '\0'; }
  template <class Test>
  size_t run_end(size_t at, Test test) const {
    while (at < text_.size() && test(text_[at])) ++at;
    return at;
  }
  // Just past the next `mark` from `at`, or the end of the text.
  size_t past(std::string_view mark, size_t at) const;
  // Just past the quote that closes the one at `open`, where a doubled quote is text; or npos.
  size_t quoted_end(size_t open, bool backslash_escapes) const;
  // The end of the digits, fraction and exponent at the position.
  size_t number_end() const;
  Span span_to(size_t end) const { return {static_cast<uint32_t>(position_), static_cast<uint32_t>(end)}; }

  // Each makes a lexeme that reaches from the position to `end`, and moves there.
  Lexeme take(Lex kind, size_t end);
  Lexeme take(Lex kind, size_t end, std::string_view text);
  Lexeme take_word(size_t end);
  Lexeme take_number(size_t end);
  Lexeme take_unclosed();
  // The quoted text that opens at `open`, with no backslash escapes.
  Lexeme take_quoted(Lex kind, size_t open);
  // The first of `long_symbols` that stands at the position, or else one byte.
  Lexeme take_symbol(std::initializer_list<std::string_view> long_symbols);

  std::string_view text_;
  size_t position_ = 0;
  std::string_view delimiter_;

 private:
  Reading reading_;
  Arena& arena_;
  std::vector<Fault> faults_;
};

}  // namespace guard::sql::descent
