#include "grammar/kdl/quoting.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>

#include "src/base/input_limits.h"

namespace guard::kdl {
namespace {

constexpr std::string_view triple_quote = R"(""")";
constexpr std::string_view escape_letters = "nrt\\\"bf";
constexpr std::string_view escaped_characters = "\n\r\t\\\"\b\f";

uint32_t skip_blanks(std::string_view text, uint32_t at, uint32_t end) {
  while (at < end) {
    const uint32_t size = space_at(&text[at]) + newline_at(&text[at]);
    if (size == 0) break;
    at += size;
  }
  return at;
}

// The offset of `closer`, or of what cuts the string short.
uint32_t find_closer(std::string_view text, uint32_t at, std::string_view closer, bool raw, bool stop_at_newline) {
  const auto end = static_cast<uint32_t>(text.size());
  while (at < end) {
    const char c = text[at];
    if (is_in(c, PlainInString)) {
      ++at;
    } else if (c == '\\' && !raw) {
      at = std::max(skip_blanks(text, at + 1, end), at + 2);
    } else if (c == '"' ? text.substr(at).starts_with(closer) : stop_at_newline && newline_at(&text[at]) > 0) {
      return at;
    } else {
      at += is_wide(c) ? character_at(&text[at]).size : 1;
    }
  }
  return end;
}

bool ends_a_line(std::string_view text, size_t at) {
  at = text.find_first_not_of(" \t", at);
  return at == std::string_view::npos || text[at] == ';' || text[at] == '}' || newline_at(&text[at]) > 0;
}

class Decoder {
 public:
  Decoder(std::string_view text, const Quoting& quoting, std::string& out, std::vector<EmbeddedText::Segment>* segments)
      : text_(text), quoting_(quoting), out_(out), start_(out.size()), segments_(segments) {}

  std::vector<StringFault> run() {
    const uint32_t begin = quoting_.body.begin;
    if (!quoting_.multi_line) {
      emit_lines(begin, quoting_.body.end, "");
    } else if (const uint32_t first_break = newline_at(text_.data() + begin); first_break > 0) {
      dedent(begin + first_break);
    } else {
      fault({begin - 3, begin}, R"(a line break must follow `"""`)", "start the text on the next line");
      emit_lines(begin, quoting_.body.end, "");
    }
    return std::move(faults_);
  }

 private:
  enum class PieceKind : uint8_t { Literal, Newline, Escape, EscapedBlanks };
  struct Piece {
    PieceKind kind;
    Span span;
  };

  std::string_view spelling(Span span) const { return text_.substr(span.begin, span.size()); }

  void fault(Span span, std::string_view message, std::string_view help) {
    constexpr size_t most_faults = 8;
    if (faults_.size() < most_faults) faults_.push_back({span, message, help});
  }

  Piece piece_at(uint32_t begin) const {
    const uint32_t end = quoting_.body.end;
    if (const uint32_t size = newline_at(&text_[begin])) return {PieceKind::Newline, {begin, begin + size}};
    uint32_t at = begin;
    if (text_[at] == '\\' && !quoting_.raw) {
      at = quoting_.version == Version::Two ? skip_blanks(text_, begin + 1, end) : begin + 1;
      if (at > begin + 1) return {PieceKind::EscapedBlanks, {begin, at}};
      at += character_at(text_.data() + at).size;
      if (text_.substr(begin).starts_with("\\u{")) {
        at = static_cast<uint32_t>(std::min<size_t>(text_.find_first_not_of("0123456789abcdefABCDEF", at + 1), end));
        if (at < end && text_[at] == '}') ++at;
      }
      return {PieceKind::Escape, {begin, std::min(at, end)}};
    }
    while (at < end &&
           (is_in(text_[at], PlainInString) || ((quoting_.raw || text_[at] != '\\') && newline_at(&text_[at]) == 0))) {
      at += is_wide(text_[at]) ? character_at(&text_[at]).size : 1;
    }
    return {PieceKind::Literal, {begin, at}};
  }

  // Skips to the line's first content or its end, past escaped white space too, and collects the plain white space.
  uint32_t skip_indent(uint32_t at, std::string& indent, size_t most) const {
    indent.clear();
    while (at < quoting_.body.end && indent.size() < most) {
      if (const uint32_t size = space_at(&text_[at])) {
        indent += text_.substr(at, size);
        at += size;
      } else if (text_[at] == '\\' && piece_at(at).kind == PieceKind::EscapedBlanks) {
        at = piece_at(at).span.end;
      } else {
        break;
      }
    }
    return at;
  }

  // The white space before the closing quotes comes off every line.
  void dedent(uint32_t first_line) {
    const uint32_t end = quoting_.body.end;
    Span last_break{first_line, first_line};
    for (uint32_t at = first_line; at < end;) {
      const Piece piece = piece_at(at);
      if (piece.kind == PieceKind::Newline) last_break = piece.span;
      at = piece.span.end;
    }
    std::string margin;
    if (skip_indent(last_break.end, margin, std::string::npos) == end) {
      emit_lines(first_line, last_break.begin, margin);
      return;
    }
    if (quoting_.ending == Ending::Closed) {
      fault({end, end + 3}, R"(the closing `"""` must stand on a line of its own)", "put a line break before it");
    }
    emit_lines(first_line, end, "");
  }

  uint32_t skip_margin(uint32_t line, std::string_view margin) {
    const uint32_t content = skip_indent(line, indent_, std::string::npos);
    if (content == quoting_.body.end || newline_at(&text_[content]) > 0) return content;
    if (indent_.starts_with(margin)) return skip_indent(line, indent_, margin.size());
    fault({line, content + character_at(&text_[content]).size},
          R"(this line does not start with the white space that stands before the closing `"""`)",
          "indent every line at least as far as the closing quotes, with the same tabs and spaces");
    return content;
  }

  void emit_lines(uint32_t at, uint32_t end, std::string_view margin) {
    if (quoting_.multi_line && at < end) at = skip_margin(at, margin);
    while (at < end) {
      const Piece piece = piece_at(at);
      const std::string_view spelt = spelling(piece.span);
      at = piece.span.end;
      switch (piece.kind) {
        case PieceKind::Literal:
          emit(spelt, piece.span);
          break;
        case PieceKind::Newline:
          emit(quoting_.multi_line || spelt == "\r\n" ? "\n" : spelt, piece.span);
          if (quoting_.multi_line) at = skip_margin(at, margin);
          break;
        case PieceKind::Escape:
          emit_escape(piece.span);
          break;
        case PieceKind::EscapedBlanks:
          break;
      }
    }
  }

  void emit_escape(Span span) {
    const std::string_view escape = spelling(span).substr(1);
    if (const size_t known = escape_letters.find(escape); escape.size() == 1 && known != std::string_view::npos) {
      emit(escaped_characters.substr(known, 1), span);
    } else if (escape == (quoting_.version == Version::Two ? "s" : "/")) {
      emit(escape == "s" ? " " : "/", span);
    } else if (escape.starts_with('u')) {
      emit_code_point(escape, span);
    } else {
      fault(span, "unknown escape", R"(write `\\` for a backslash, or use a raw string: #"..."#)");
      emit(spelling(span), span);
    }
  }

  void emit_code_point(std::string_view escape, Span span) {
    utf8proc_int32_t code_point = -1;
    if (escape.ends_with('}') && escape.size() <= std::string_view("u{10FFFF}").size()) {
      std::from_chars(escape.data() + 2, &escape.back(), code_point, 16);
    }
    if (code_point < 0 || !utf8proc_codepoint_valid(code_point)) {
      fault(span, "invalid Unicode escape", R"(write a scalar value as one to six hexadecimal digits: `\u{e9}`)");
      return;
    }
    std::array<char, 4> bytes{};
    const auto size = utf8proc_encode_char(code_point, reinterpret_cast<utf8proc_uint8_t*>(bytes.data()));
    emit({bytes.data(), static_cast<size_t>(size)}, span);
  }

  void emit(std::string_view content, Span source) {
    if (segments_ != nullptr) {
      const bool verbatim = content == spelling(source);
      if (verbatim && !segments_->empty() && segments_->back().verbatim &&
          segments_->back().source.end == source.begin) {
        segments_->back().source.end = source.end;
      } else {
        segments_->push_back({static_cast<uint32_t>(out_.size() - start_), source, verbatim});
      }
    }
    out_ += content;
  }

  std::string_view text_;
  const Quoting& quoting_;
  std::string& out_;
  size_t start_;
  std::vector<EmbeddedText::Segment>* segments_;
  std::string indent_;
  std::vector<StringFault> faults_;
};

}  // namespace

Quoting read_quoting(std::string_view text, uint32_t begin, Version version) {
  const auto first_quote = static_cast<uint32_t>(text.find('"', begin));
  Quoting quoting{.version = version, .raw = first_quote > begin};
  quoting.multi_line = version == Version::Two && text.substr(first_quote).starts_with(triple_quote);
  std::string closer(quoting.multi_line ? 3 : 1, '"');
  const auto body = static_cast<uint32_t>(first_quote + closer.size());
  closer.append(first_quote - begin - (text[begin] == 'r' ? 1 : 0), '#');

  const bool one_line = version == Version::Two && !quoting.multi_line;
  uint32_t end = find_closer(text, body, closer, quoting.raw, one_line);
  if (!text.substr(end).starts_with(closer)) {
    // The next quote closes this string if it ends a line; otherwise it opens another.
    const uint32_t later = find_closer(text.substr(0, end + limits::statement_bytes), end, closer, quoting.raw, false);
    const bool late = text.substr(later).starts_with(closer) && ends_a_line(text, later + closer.size());
    quoting.ending = late ? Ending::ClosedTooLate : Ending::Open;
    if (late) end = later;
  }
  quoting.body = {body, end};
  quoting.whole = {begin, quoting.ending == Ending::Open ? end : static_cast<uint32_t>(end + closer.size())};
  return quoting;
}

std::vector<StringFault> decode(std::string_view text, const Quoting& quoting, std::string& out,
                                std::vector<EmbeddedText::Segment>* segments) {
  return Decoder(text, quoting, out, segments).run();
}

std::string quote(std::string_view content) {
  std::string quoted = "\"";
  for (size_t at = 0; at < content.size();) {
    const auto [code_point, size] = character_at(&content[at]);
    if (const size_t known = escaped_characters.find(content[at]); known != std::string_view::npos) {
      quoted += {'\\', escape_letters[known]};
    } else if (is_forbidden(code_point) || newline_at(&content[at]) > 0) {
      quoted += fmt::format("\\u{{{:x}}}", static_cast<uint32_t>(code_point));
    } else {
      quoted += content.substr(at, size);
    }
    at += size;
  }
  return quoted + '"';
}

}  // namespace guard::kdl
