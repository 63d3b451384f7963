#include "grammar/sql/sqlite/lexer.h"

#include "grammar/sql/descent/word_table.h"
#include "src/base/text.h"

namespace guard::sql::sqlite {
namespace {

using descent::Lex;
using descent::Lexeme;

// SQLite's other keywords are names wherever they cannot be keywords.
constexpr std::array<descent::WordGroup<bool>, 1> reserved_words = {{
    {true,
     "add all alter and as autoincrement between case check collate commit constraint create default deferrable delete "
     "distinct drop else escape except exists foreign from group having in index insert intersect into is isnull join "
     "limit not nothing notnull null on or order primary references returning select set table then to transaction "
     "union unique update using values when where"},
}};
constexpr descent::WordTable<bool, 512> is_reserved(reserved_words);

constexpr bool is_space(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\f' || c == '\r'; }

}  // namespace

void Lexer::skip_space() {
  while (true) {
    position_ = run_end(position_, is_space);
    const std::string_view rest = text_.substr(position_);
    if (rest.starts_with("--")) {
      position_ = past("\n", position_);
    } else if (rest.starts_with("/*") && rest.size() > 2) {
      position_ = past("*/", position_ + 2);  // the end of the text closes it too
    } else if (rest.starts_with(byte_order_mark)) {
      position_ += byte_order_mark.size();
    } else {
      return;
    }
  }
}

Lexeme Lexer::next() {
  skip_space();
  if (position_ == text_.size()) return take(Lex::End, position_);
  const char first = text_[position_];
  const char second = byte(position_ + 1);
  switch (first) {
    case ';':
      return take(Lex::End, position_ + 1);
    case '\'':
      return take_quoted(Lex::String, position_);
    case '"':
    case '`':
      return take_quoted(Lex::QuotedName, position_);
    case '[':
      return bracketed_name();
    case '?':
      return take(Lex::Placeholder, run_end(position_ + 1, is_digit));
    case '$':
    case '@':
    case ':':
    case '#':
      return named_placeholder();
    default:
      break;
  }
  if (is_digit(first) || (first == '.' && is_digit(second))) return number();
  if (ascii_lower(first) == 'x' && second == '\'') return blob();
  if (is_word_byte(first)) {
    Lexeme word = take_word(run_end(position_, is_word_byte));
    word.reserved = is_reserved[word.key];
    return word;
  }
  Lexeme symbol = take_symbol({"->>", "->", "||", "<=", ">=", "<>", "!=", "==", "<<", ">>"});
  if (symbol.key == "==") symbol.key = "=";
  return symbol;
}

Lexeme Lexer::number() {
  if (text_[position_] == '0' && ascii_lower(byte(position_ + 1)) == 'x' && is_hex_digit(byte(position_ + 2))) {
    return take(Lex::Integer, run_end(position_ + 2, is_hex_digit));
  }
  const size_t end = number_end();
  if (is_word_byte(byte(end))) return take(Lex::Invalid, run_end(end, is_word_byte), "this is not a number");
  return take_number(end);
}

Lexeme Lexer::blob() {
  const size_t digits = position_ + 2;
  const size_t end = run_end(digits, is_hex_digit);
  if (byte(end) != '\'' || (end - digits) % 2 != 0) {
    return take(Lex::Invalid, past("'", end), "a blob is written as pairs of hexadecimal digits");
  }
  return take(Lex::Bytes, end + 1, text_.substr(digits, end - digits));
}

Lexeme Lexer::bracketed_name() {
  const size_t close = text_.find(']', position_);
  if (close == std::string_view::npos) return take_unclosed();
  return take(Lex::QuotedName, close + 1, text_.substr(position_ + 1, close - position_ - 1));
}

// As in Tcl, the name may hold `::` and end in `(anything)`, where a quote opens no string.
Lexeme Lexer::named_placeholder() {
  size_t end = position_ + 1;
  bool named = false;
  while (true) {
    if (is_word_byte(byte(end))) {
      named = true;
      ++end;
    } else if (byte(end) == ':' && byte(end + 1) == ':') {
      end += 2;
    } else {
      break;
    }
  }
  if (!named && end > position_ + 1) return take(Lex::Invalid, end, "this placeholder has no name");
  if (!named) return take_symbol({"::"});
  if (byte(end) != '(') return take(Lex::Placeholder, end);
  end = run_end(end, [](char c) { return c != ')' && c != '\v' && !is_space(c); });
  if (byte(end) != ')') return take(Lex::Invalid, end, "the `(` in this placeholder's name is never closed");
  return take(Lex::Placeholder, end + 1);
}

}  // namespace guard::sql::sqlite
