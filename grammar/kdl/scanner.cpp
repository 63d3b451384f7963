#include "grammar/kdl/scanner.h"

#include <fmt/core.h>

#include "grammar/kdl/numbers.h"
#include "grammar/kdl/parser.h"
#include "grammar/kdl/quoting.h"
#include "src/base/scalar_text.h"
#include "src/base/text.h"

namespace guard::kdl {
namespace {

// Of a keyword without its `#`.
[[gnu::always_inline]] inline Kind keyword_kind(std::string_view word) {
  if (same_word(word, "true") || same_word(word, "false")) return Kind::Boolean;
  if (same_word(word, "null")) return Kind::Null;
  return same_word(word, "inf") || same_word(word, "-inf") || same_word(word, "nan") ? Kind::Decimal : Kind::Missing;
}

}  // namespace

Scanner::Scanner(Document& document, Diagnostics& errors, size_t most_errors)
    : document_(document),
      errors_(errors),
      most_errors_(most_errors),
      text_(document.source->text()),
      bare_class_(document.version == Version::Two ? BareInTwo : BareInOne),
      at_(text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0) {}

Diagnostic& Scanner::error(Span span, std::string_view message, std::string_view help) {
  if (errors_.size() >= most_errors_) give_up(span, "too many syntax errors; the rest of the file was not read");
  if (gave_up_) return unreported_;
  return errors_.emplace_back(Diagnostic{.rule = syntax_rule,
                                         .message = std::string(message),
                                         .location = {document_.source, span},
                                         .help = std::string(help)});
}

void Scanner::give_up(Span span, std::string message) {
  if (!gave_up_) {
    errors_.push_back({.rule = syntax_rule, .message = std::move(message), .location = {document_.source, span}});
  }
  gave_up_ = document_.misshapen = true;
  at_ = static_cast<uint32_t>(text_.size());
}

void Scanner::refuse_size(Span part) {
  give_up(part, fmt::format("more than {} nodes, names, values and comments in one file", limits::kdl_parts));
}

void Scanner::add_comment(Span comment) {
  document_.comments.push_back(comment);
  count(comment);
}

void Scanner::suggest(Diagnostic& error, Span span, std::string replacement, bool safe) const {
  error.help = fmt::format("write `{}`", replacement);
  error.fix = Fix{error.help, {{{document_.source, span}, std::move(replacement)}}, safe};
}

void Scanner::skip_unusual_space() {
  while (true) {
    if (const uint32_t size = space_at(text_.data() + at_)) {
      at_ += size;
    } else if (at_pair('/', '*')) {
      skip_block_comment();
    } else if (peek() == '\\') {
      skip_line_continuation();
    } else {
      return;
    }
  }
}

void Scanner::skip_unusual_line_space() {
  while (true) {
    skip_node_space();
    if (const uint32_t size = newline_at(text_.data() + at_)) {
      at_ += size;
    } else if (at_pair('/', '/')) {
      skip_line_comment();
    } else {
      return;
    }
  }
}

void Scanner::skip_line_comment() {
  const uint32_t begin = at_;
  while (!at_end() && !at_newline()) at_ += is_wide(peek()) ? next_character().size() : 1;
  add_comment({begin, at_});
}

void Scanner::skip_block_comment() {
  const uint32_t begin = at_;
  for (size_t depth = 0; !at_end();) {
    const bool opens = at_pair('/', '*');
    const bool closes = at_pair('*', '/');
    at_ += opens || closes ? 2 : 1;
    if (opens) ++depth;
    if (closes && --depth == 0) {
      add_comment({begin, at_});
      return;
    }
  }
  document_.misshapen = true;
  error({begin, begin + 2}, "this comment is never closed", "comments nest, so each `/*` needs its own `*/`");
}

void Scanner::skip_line_continuation() {
  const Span backslash{at_, at_ + 1};
  ++at_;
  while (space_at(text_.data() + at_) > 0 || at_pair('/', '*')) {
    if (peek() == '/') skip_block_comment();
    at_ += space_at(text_.data() + at_);
  }
  if (at_pair('/', '/')) skip_line_comment();
  if (at_end() || at_newline()) {
    at_ += newline_at(text_.data() + at_);
  } else {
    error(backslash, "a `\\` outside a string must end its line", "text that holds a backslash needs quotes");
  }
}

void Scanner::skip_bare_word() {
  while (true) {
    skip_while([&](char c) { return is_in(c, bare_class_); });
    const char* at = text_.data() + at_;
    if (*at == '\n' || (*at >= ' ' && *at <= '~') || at_end() || space_at(at) > 0 || newline_at(at) > 0) return;
    // Forbidden characters are reported for the whole file at once, and need no second error.
    at_ += character_at(at).size;
  }
}

void Scanner::skip_stray_text() {
  const Span first = next_character();
  do {
    at_ = next_character().end;
    skip_bare_word();
  } while (!at_end() && std::string_view("/()[]#=<>,").find(peek()) != std::string_view::npos);
  error(first, fmt::format("unexpected `{}`", spelling(first)), "text that holds this character needs quotes");
}

bool Scanner::at_raw_string(uint32_t hashes_from) const {
  while (peek(hashes_from) == '#') ++hashes_from;
  return peek(hashes_from) == '"';
}

Token Scanner::scan_value(bool bare_boolean) {
  const char first = peek();
  if (first == '"') {
    constexpr ptrdiff_t short_string = 16;
    const char* const opening = text_.data() + at_;
    const char* end = opening + 1;
    while (is_in(*end, PlainInString) && end - opening < short_string) ++end;
    if (*end != '"') end = text_.data() + skip_plain_in_string(text_, end - text_.data());
    const Span span{at_, static_cast<uint32_t>(end - text_.data()) + 1};
    if (*end != '"' || span.size() == 2) return scan_string();
    at_ = span.end;
    return {.span = span, .kind = Kind::String, .detail = 1};
  }
  if (first == '#' && document_.version == Version::Two) return at_raw_string(0) ? scan_string() : scan_keyword();
  if (first == 'r' && at_raw_string(1)) return scan_string();
  return scan_bare(bare_boolean);
}

Token Scanner::scan_string() {
  const bool old_raw = peek() == 'r';
  const Quoting quoting = read_quoting(text_, at_, old_raw ? Version::One : document_.version);
  const Span opener{quoting.whole.begin, quoting.body.begin};
  at_ = quoting.whole.end;
  if (old_raw && document_.version == Version::Two) {
    error(opener, "this is a KDL 1 raw string", R"(KDL 2 writes a raw string as #"..."#, and the versions never mix)");
  } else if (quoting.ending == Ending::Open) {
    document_.misshapen |= quoting.multi_line;
    error(opener, "this string is never closed");
  } else if (quoting.ending == Ending::ClosedTooLate) {
    error(opener, "this string runs past the end of its line",
          R"(put several lines between `"""` marks, each mark on a line without any of the text)");
  }

  std::string& decoded = *document_.decoded;
  const auto begin = static_cast<uint32_t>(decoded.size());
  for (const StringFault& fault : decode(text_, quoting, decoded, nullptr)) {
    error(fault.span, fault.message, fault.help);
  }
  if (opener.size() == 1 && quoting.ending == Ending::Closed && decoded.substr(begin) == spelling(quoting.body)) {
    decoded.resize(begin);
    return {.span = quoting.whole, .kind = Kind::String, .detail = 1};
  }
  document_.decoded_spans.push_back({begin, static_cast<uint32_t>(decoded.size())});
  const auto index = static_cast<uint32_t>(document_.decoded_spans.size() - 1);
  return {.span = quoting.whole, .kind = Kind::String, .decoded = true, .detail = index};
}

Token Scanner::scan_keyword() {
  const uint32_t begin = at_++;
  skip_bare_word();
  const Span span{begin, at_};
  const Kind kind = keyword_kind(spelling({begin + 1, at_}));
  return kind != Kind::Missing ? Token{span, kind} : unknown_keyword(span);
}

Token Scanner::unknown_keyword(Span span) {
  const std::string_view word = spelling(span).substr(1);
  if (word.empty()) {
    while (!at_end() && !at_newline()) at_ = next_character().end;
    error(span, "`#` does not start a comment in KDL", "write `//`");
    return {};
  }
  constexpr std::array<std::string_view, 3> keywords = {"true", "false", "null"};
  Diagnostic& found = error(span, "unknown keyword", "a comment starts with `//`, and text with `#` needs quotes");
  if (const auto meant = closest_word(word, keywords); !meant.empty()) {
    suggest(found, span, fmt::format("#{}", meant), false);
  }
  return {};
}

Token Scanner::scan_bare(bool bare_boolean) {
  const uint32_t begin = at_;
  skip_bare_word();
  const Span span{begin, at_};
  if (span.empty()) {
    skip_stray_text();
    return {};
  }
  const char* digit = text_.data() + begin;
  if (*digit == '+' || *digit == '-') ++digit;
  if (*digit == '.' && document_.version == Version::Two) ++digit;
  if (is_digit(*digit)) return number(span);
  if (keyword_kind(spelling(span)) != Kind::Missing) return reserved_word(span, bare_boolean);
  return {span, Kind::String};
}

Token Scanner::number(Span span) {
  const std::string_view word = spelling(span);
  const Kind kind = number_kind(word);
  if (kind == Kind::Missing && (word.ends_with('\'') || word.ends_with("\u201D"))) {
    error(span, "only straight double quotes make a string", R"(write "...")");
  } else if (kind == Kind::Missing) {
    Diagnostic& found = error(span, "this is not a number, and text that starts with a digit needs quotes");
    // Anything long may be a secret.
    if (word.size() <= 8) suggest(found, span, quote(word), false);
  }
  return {span, kind};
}

Token Scanner::reserved_word(Span span, bool bare_boolean) {
  const std::string_view word = spelling(span);
  const Kind kind = keyword_kind(word);
  if (document_.version == Version::One) return {span, kind == Kind::Decimal ? Kind::String : kind};
  if (bare_boolean && kind == Kind::Boolean) {
    document_.shorthands.push_back(span);
  } else {
    suggest(error(span, fmt::format("a bare `{}` is not allowed in KDL 2", word)), span, fmt::format("#{}", word),
            kind == Kind::Boolean);
  }
  return {span, kind};
}

}  // namespace guard::kdl
