#include "grammar/sql/mysql/lexer.h"

#include <charconv>

#include "grammar/sql/mysql/keywords.h"
#include "src/base/text.h"

namespace guard::sql::mysql {
namespace {

using descent::Lex;
using descent::Lexeme;
using descent::Reading;

constexpr size_t npos = std::string_view::npos;

constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_space_or_control(char c) { return static_cast<unsigned char>(c) <= ' ' || c == '\x7f'; }
constexpr bool is_bit(char c) { return c == '0' || c == '1'; }

// Whether a server of this dialect, in any recent release, runs the inside of /*!version ... */.
bool runs_version(Dialect dialect, uint32_t version, bool for_mariadb) {
  if (dialect == Dialect::Mysql) return !for_mariadb && version < 99999;
  return version < 999999 && (for_mariadb || version < 50700 || version > 99999);
}

// Whether a quoted string would be just this long if backslashes meant nothing, so that only doubling escapes a quote.
bool ends_without_escapes(std::string_view quoted) {
  const char quote = quoted.front();
  const std::string_view inside = quoted.substr(1, quoted.size() - 2);
  for (size_t at = inside.find(quote); at != npos; at = inside.find(quote, at + 2)) {
    if (at + 1 == inside.size() || inside[at + 1] != quote) return false;
  }
  return true;
}

std::string_view unescape(std::string_view inside, char quote, Arena& arena) {
  constexpr std::string_view letters = "0bnrtZ";
  constexpr std::string_view meanings("\0\b\n\r\t\x1a", letters.size());
  const std::span<char> content = arena.array<char>(inside.size());
  size_t size = 0;
  for (size_t at = 0; at < inside.size(); ++at) {
    char c = inside[at];
    if (c == quote) {
      ++at;
    } else if (c == '\\' && inside[at + 1] != '%' && inside[at + 1] != '_') {
      c = inside[++at];
      if (const size_t letter = letters.find(c); letter != npos) c = meanings[letter];
    }
    content[size++] = c;
  }
  return {content.data(), size};
}

}  // namespace

Lexeme Lexer::next() {
  do {
    skip_space();
  } while (last_.kind == Lex::End && reading() == Reading::Script && skip_delimiter_command());
  last_ = lexeme();
  return last_;
}

void Lexer::skip_space() {
  while (true) {
    position_ = run_end(position_, is_space);
    const char first = byte(position_);
    const char second = byte(position_ + 1);
    if (first == '#' || (first == '-' && second == '-' && is_space_or_control(byte(position_ + 2)))) {
      position_ = past("\n", position_);
    } else if (first == '*' && second == '/' && in_code_comment_) {
      in_code_comment_ = false;
      position_ += 2;
    } else if (first != '/' || second != '*' || !skip_block_comment()) {
      return;
    }
  }
}

// False if it is never closed.
bool Lexer::skip_block_comment() {
  const std::string_view inside = text_.substr(position_ + 2);
  const bool holds_code = inside.starts_with('!') || inside.starts_with("M!");
  if (holds_code && reading() == Reading::Script && enter_code_comment()) return true;
  const size_t close = inside.find("*/");
  if (close == npos) return false;
  const size_t end = position_ + close + 4;
  // Refused in both dialects, since either driver can reach either server.
  if (reading() == Reading::Statement && holds_code) {
    faults().push_back({FaultKind::Unsupported, span_to(end), "the server may run this comment as code",
                        "write its text as plain SQL, or remove it"});
  } else if (reading() == Reading::Statement && inside.starts_with('+')) {
    faults().push_back({FaultKind::Unsupported, span_to(end),
                        "an optimizer hint can lift the timeout or change the session's settings",
                        "remove it; index hints such as USE INDEX are allowed"});
  }
  position_ = end;
  return true;
}

bool Lexer::enter_code_comment() {
  const bool for_mariadb = text_[position_ + 2] == 'M';
  const size_t digits = position_ + (for_mariadb ? 4 : 3);
  const size_t count = std::min<size_t>(run_end(digits, is_digit) - digits, 6);
  const size_t code = count < 5 ? digits : digits + count;
  uint32_t version = 0;
  std::from_chars(text_.data() + digits, text_.data() + code, version);
  if (!runs_version(dialect_, version, for_mariadb)) return false;
  in_code_comment_ = true;
  position_ = code;
  return true;
}

bool Lexer::skip_delimiter_command() {
  constexpr std::string_view command = "delimiter";
  if (!equal_ignoring_ascii_case(text_.substr(position_, command.size()), command)) return false;
  const size_t begin = run_end(position_ + command.size(), [](char c) { return c == ' ' || c == '\t'; });
  const size_t end = run_end(begin, [](char c) { return !is_space(c); });
  if (begin == position_ + command.size() || begin == end) return false;
  delimiter_ = text_.substr(begin, end - begin);
  if (delimiter_ == ";") delimiter_ = {};
  position_ = past("\n", end);
  return true;
}

Lexeme Lexer::lexeme() {
  if (position_ == text_.size()) return take(Lex::End, position_);
  if (has_delimiter() && text_.substr(position_).starts_with(delimiter_)) {
    return take(Lex::End, position_ + delimiter_.size());
  }
  const char first = text_[position_];
  const char second = byte(position_ + 1);
  if (is_word_byte(first)) {
    if (position_ == after_dot_) return word();
    if (is_digit(first)) return number();
    if (second != '\'') return word();
    if (ascii_lower(first) == 'n') return string(Lex::String, position_ + 1);
    return ascii_lower(first) == 'x' || ascii_lower(first) == 'b' ? bytes() : word();
  }
  if (first == '"' && reading() == Reading::Script) {
    // No string can stand after these words, so the script was dumped under ANSI_QUOTES.
    ansi_quotes_ = ansi_quotes_ || last_.key == "table" || last_.key == "exists" || last_.key == "view";
  }
  if (first == '\'' || (first == '"' && !ansi_quotes_)) return string(Lex::String, position_);
  if (first == '`' || first == '"') return take_quoted(Lex::QuotedName, position_);
  if (first == '?') return question_mark();
  if (first == '@') return variable();
  if (first == ';') return take(Lex::End, position_ + 1);
  if (first == '/' && second == '*') return take(Lex::Invalid, text_.size(), "this comment is never closed");
  if (first == '.') {
    if (is_digit(second) && position_ != before_dot_) return number();
    after_dot_ = position_ + 1;
  }
  if (first == '\\' && second == 'N' && dialect_ == Dialect::Mariadb) {
    Lexeme null = take(Lex::Word, position_ + 2);
    null.key = "null";
    null.reserved = true;
    return null;
  }
  return take_symbol({"<=>", "->>", "->", "<=", ">=", "<>", "!=", "<<", ">>", "||", "&&", ":=", "::"});
}

// A script's delimiter cuts a word short, as in END$$.
size_t Lexer::word_end(size_t at) const {
  if (!has_delimiter()) return run_end(at, is_word_byte);
  while (is_word_byte(byte(at)) && !text_.substr(at).starts_with(delimiter_)) ++at;
  return at;
}

Lexeme Lexer::word() {
  const size_t end = word_end(position_);
  if (byte(end) == '.' && is_word_byte(byte(end + 1))) before_dot_ = end;
  // Glued to a dot, no word is a keyword.
  if (end == before_dot_ || position_ == after_dot_) return take(Lex::Word, end);

  Lexeme found = take_word(end);
  if (dialect_ == Dialect::Mysql && found.text.starts_with('$') && found.text.find('$', 1) != npos) {
    return {.kind = Lex::Invalid, .span = found.span, .text = "a query cannot hold a dollar-quoted string"};
  }
  const Keyword keyword = find_keyword(dialect_, found.key);
  found.reserved = keyword.is(Keyword::Reserved) || (keyword.is(Keyword::Attached) && byte(end) == '(');
  return found;
}

// A name may start with digits: 1a, 0x1g and 1e are names, while 1e5a is a number and then a name.
Lexeme Lexer::number() {
  const size_t digits_end = run_end(position_, is_digit);
  const size_t end = number_end();
  if (end != digits_end) {
    const bool has_exponent = text_.substr(position_, end - position_).find_first_of("eE") != npos;
    if (has_exponent || ascii_lower(byte(end)) != 'e') return take_number(end);
    return take(Lex::Invalid, end + 1, "this number's exponent has no digits");
  }
  const size_t name_end = word_end(position_);
  if (name_end == end) return take_number(end);
  const std::string_view prefix = text_.substr(position_, 2);
  const std::string_view digits = text_.substr(position_ + 2, name_end - position_ - 2);
  const bool is_bytes = (prefix == "0x" && std::ranges::all_of(digits, is_hex_digit)) ||
                        (prefix == "0b" && std::ranges::all_of(digits, is_bit));
  return is_bytes && !digits.empty() ? take(Lex::Bytes, name_end, digits) : word();
}

Lexeme Lexer::string(Lex kind, size_t open) {
  const size_t end = quoted_end(open, true);
  const std::string_view quoted = text_.substr(open, end - open);
  if (quoted.find('\\') == npos) return take_quoted(kind, open);
  if (end == npos) return take(Lex::Invalid, text_.size(), R"(this quote is never closed: a backslash is written \\)");
  const char quote = text_[open];
  // Under NO_BACKSLASH_ESCAPES, and for "text" under ANSI_QUOTES too, a backslash is plain text.
  if (reading() == Reading::Statement && !ends_without_escapes(quoted)) {
    faults().push_back({FaultKind::Unsupported, span_to(end), "where this string ends depends on the server's sql_mode",
                        std::string("write a quote inside a string as ") + quote + quote + ", not as \\" + quote});
  }
  return take(kind, end, unescape(quoted.substr(1, quoted.size() - 2), quote, arena()));
}

Lexeme Lexer::bytes() {
  const bool hexadecimal = ascii_lower(text_[position_]) == 'x';
  const size_t digits = position_ + 2;
  const size_t end = hexadecimal ? run_end(digits, is_hex_digit) : run_end(digits, is_bit);
  if (byte(end) == '\'' && (!hexadecimal || (end - digits) % 2 == 0)) {
    return take(Lex::Bytes, end + 1, text_.substr(digits, end - digits));
  }
  return take(Lex::Invalid, past("'", end),
              hexadecimal ? "X'...' holds pairs of hexadecimal digits" : "B'...' holds only 0 and 1");
}

Lexeme Lexer::variable() {
  const bool system = byte(position_ + 1) == '@';
  const Lex kind = system ? Lex::SystemVariable : Lex::Variable;
  const size_t begin = position_ + (system ? 2 : 1);
  if (byte(begin) == '`') return take_quoted(kind, begin);
  if (byte(begin) == '\'' || byte(begin) == '"') return string(kind, begin);
  size_t end = word_end(begin);
  while (byte(end) == '.') end = word_end(end + 1);
  if (end == begin) return take(Lex::Invalid, end, "a variable's name must follow `@` at once");
  return take(kind, end, text_.substr(begin, end - begin));
}

// The parser refuses ?1 as a placeholder of another dialect.
Lexeme Lexer::question_mark() {
  const size_t end = run_end(position_ + 1, is_digit);
  if (word_end(end) == end) return take(Lex::Placeholder, end);
  return take(Lex::Invalid, word_end(end), "a space must come between `?` and a word");
}

}  // namespace guard::sql::mysql
