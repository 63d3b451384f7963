#pragma once

#include <string>

#include "grammar/kdl/document.h"
#include "src/base/diagnostic.h"
#include "src/base/input_limits.h"

namespace guard::kdl {

// Reads white space, comments and values, and reports what is wrong with them.
class Scanner {
 public:
  // It gives up, and is at the end from then on, after `most_errors`.
  Scanner(Document& document, Diagnostics& errors, size_t most_errors);

  uint32_t offset() const { return at_; }
  // NUL at the end.
  char peek(uint32_t ahead = 0) const { return text_.data()[at_ + ahead]; }
  bool at_end() const { return at_ >= text_.size(); }
  bool at_newline() const { return newline_at(text_.data() + at_) > 0; }
  bool at_pair(char first, char second) const { return peek() == first && peek(1) == second; }
  Span next_character() const { return {at_, at_end() ? at_ : at_ + character_at(&text_[at_]).size}; }
  void advance(uint32_t bytes = 1) { at_ += at_end() ? 0 : bytes; }

  bool at_token() const { return is_in(peek(), StartsToken); }

  // White space within a node. Says whether there was any.
  bool skip_node_space() {
    const uint32_t begin = at_;
    skip_while([](char c) { return c == ' '; });
    if (!at_token() && peek() != '\n') skip_unusual_space();
    return at_ != begin;
  }
  // White space between nodes.
  void skip_line_space() {
    skip_while([](char c) { return c == ' ' || c == '\n'; });
    if (!at_token() && peek() != '}') skip_unusual_line_space();
  }

  // After an error the token may be Missing. With `bare_boolean`, `true` and `false` need no `#`.
  Token scan_value(bool bare_boolean = false);
  // Reports and skips the rest of a word that cannot be read.
  [[gnu::noinline]] void skip_stray_text();

  // The result is only for adding help or a fix at once.
  [[gnu::cold, gnu::noinline]] Diagnostic& error(Span span, std::string_view message, std::string_view help = {});
  [[gnu::cold, gnu::noinline]] void give_up(Span span, std::string message);
  // Gives up past the limit on the parts of a file. Those that `/-` drops count too.
  void count(Span part) {
    ++parts_;
    if (is_too_large()) refuse_size(part);
  }
  bool is_too_large() const { return parts_ > limits::kdl_parts; }
  bool gave_up() const { return gave_up_; }
  size_t error_count() const { return errors_.size(); }

 private:
  [[gnu::cold, gnu::noinline]] void refuse_size(Span part);
  void add_comment(Span comment);
  template <class Predicate>
  void skip_while(Predicate wanted) {
    const char* at = text_.data() + at_;
    while (wanted(*at)) ++at;
    at_ = static_cast<uint32_t>(at - text_.data());
  }
  [[gnu::noinline]] void skip_unusual_space();
  [[gnu::noinline]] void skip_unusual_line_space();
  void skip_line_comment();
  void skip_block_comment();
  void skip_line_continuation();
  void skip_bare_word();
  bool at_raw_string(uint32_t hashes_from) const;

  [[gnu::noinline]] Token scan_string();
  Token scan_keyword();
  Token scan_bare(bool bare_boolean);
  [[gnu::noinline]] Token number(Span span);
  [[gnu::noinline]] Token unknown_keyword(Span span);
  [[gnu::noinline]] Token reserved_word(Span span, bool bare_boolean);
  void suggest(Diagnostic& error, Span span, std::string replacement, bool safe) const;
  std::string_view spelling(Span span) const { return {text_.data() + span.begin, span.size()}; }

  Document& document_;
  Diagnostics& errors_;
  size_t most_errors_;
  std::string_view text_;
  ByteClass bare_class_;
  uint32_t at_ = 0;
  size_t parts_ = 0;
  bool gave_up_ = false;
  Diagnostic unreported_;
};

}  // namespace guard::kdl
