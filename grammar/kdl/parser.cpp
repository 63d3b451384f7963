#include "grammar/kdl/parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "grammar/kdl/scanner.h"
#include "grammar/kdl/upgrade.h"
#include "src/base/input_limits.h"
#include "src/base/text.h"

namespace guard::kdl {
namespace {

constexpr size_t most_errors = 100;

// Once braces are known not to match, indentation tells which one is at fault.
enum class Nesting : uint8_t { ByBraces, ByIndentation };

enum class Outcome : uint8_t { Balanced, Unbalanced, TooLarge };

class Parser {
 public:
  Parser(Document& document, Diagnostics& errors, size_t error_limit, Nesting nesting)
      : document_(document), text_(document.source->text()), in_(document, errors, error_limit), nesting_(nesting) {}

  Outcome run() {
    // Reserving touches no memory, and growing would copy it all.
    document_.tokens.reserve(std::min(text_.size() / 8, limits::kdl_parts));
    document_.nodes.reserve(std::min(text_.size() / 24, limits::kdl_parts / 2));
    document_.tokens.emplace_back();
    document_.nodes.push_back({.entries_end = 1, .end = static_cast<uint32_t>(text_.size())});
    for (in_.skip_line_space(); !in_.at_end(); in_.skip_line_space()) {
      if (in_.peek() == '}') {
        skip_stray_brace();
      } else {
        parse_node(0);
      }
    }
    document_.nodes.front().next = static_cast<uint32_t>(document_.nodes.size());
    document_.misshapen |= !balanced_;
    if (in_.is_too_large()) return Outcome::TooLarge;
    return balanced_ ? Outcome::Balanced : Outcome::Unbalanced;
  }

 private:
  // How much the document held before something that `/-` drops.
  struct Mark {
    size_t tokens, nodes, annotations, comments, shorthands;
  };

  Mark mark() const {
    return {document_.tokens.size(), document_.nodes.size(), document_.annotations.size(), document_.comments.size(),
            document_.shorthands.size()};
  }

  void drop_since(const Mark& mark) {
    document_.tokens.resize(mark.tokens);
    document_.nodes.resize(mark.nodes);
    document_.annotations.resize(mark.annotations);
    document_.comments.resize(mark.comments);
    document_.shorthands.resize(mark.shorthands);
  }

  void add(Token token) {
    document_.tokens.push_back(token);
    in_.count(token.span);
  }

  bool is_one() const { return document_.version == Version::One; }

  bool at_node_end() const {
    if (in_.at_token()) return false;
    const char next = in_.peek();
    return next == '\n' || next == ';' || next == '}' || in_.at_newline() || in_.at_pair('/', '/') || in_.at_end();
  }

  // Of what stands first on its line; nothing for anything else.
  std::optional<uint32_t> indentation(uint32_t offset) const {
    uint32_t line = offset;
    while (line > 0 && (text_[line - 1] == ' ' || text_[line - 1] == '\t')) --line;
    if (line > 0 && text_[line - 1] != '\n' && text_[line - 1] != '\r') return std::nullopt;
    return offset - line;
  }

  void skip_stray_brace() {
    const Span brace = in_.next_character();
    in_.advance();
    in_.error(brace, "this `}` closes nothing", "remove it, or add the `{` that it belongs to");
    balanced_ = false;
  }

  // Steps over `/-` and says whether there is something for it to drop.
  bool skip_slashdash() {
    const Span slashdash{in_.offset(), in_.offset() + 2};
    in_.advance(2);
    in_.skip_line_space();
    if (!at_node_end()) return true;
    in_.error(slashdash, "nothing follows this `/-`");
    return false;
  }

  void parse_node(int depth) {
    if (in_.peek() == ';') {
      const Span semicolon = in_.next_character();
      in_.advance();
      in_.error(semicolon, "this `;` ends no node");
    } else if (!in_.at_pair('/', '-')) {
      parse_named_node(depth);
    } else if (skip_slashdash()) {
      const Mark before = mark();
      parse_named_node(depth);
      drop_since(before);
    }
  }

  [[gnu::flatten, gnu::noinline]] void parse_named_node(int depth) {
    const Mark before = mark();
    const size_t errors_before = in_.error_count();
    const uint32_t begin = in_.offset();
    Token name;
    if (in_.peek() == '{') {
      in_.error(in_.next_character(), "this block belongs to no node", "`{` must stand on the same line as its node");
      document_.misshapen = true;
    } else {
      name = parse_annotated_value(false);
      if (name.kind != Kind::String && in_.error_count() == errors_before) {
        in_.error(name.span, "a node's name must be a string", "put it in quotes");
      }
    }
    NodeRecord& record = document_.nodes.emplace_back();
    record.name = static_cast<uint32_t>(before.tokens);
    record.end = in_.offset();
    in_.count(name.span);  // the node, beside its name
    add(name);
    parse_entries(record);
    record.entries_end = static_cast<uint32_t>(document_.tokens.size());
    record.damaged = in_.error_count() != errors_before;
    parse_blocks(before.nodes, begin, depth);
    document_.nodes[before.nodes].next = static_cast<uint32_t>(document_.nodes.size());
    if (in_.peek() == ';') in_.advance();
    if (name.kind != Kind::String) drop_since(before);
  }

  // Stops at the node's end or at a block, with `dropping_block_` set if `/-` came before that.
  void parse_entries(NodeRecord& record) {
    for (bool spaced = in_.skip_node_space(); !at_node_end() && in_.peek() != '{';) {
      if (in_.at_pair('/', '-')) {
        if (!skip_slashdash()) return;
        dropping_block_ = in_.peek() == '{';
        if (dropping_block_) return;
        const Mark before = mark();
        spaced = parse_entry(record);
        drop_since(before);
      } else if (spaced) {
        spaced = parse_entry(record);
      } else if (in_.peek() == '"' || is_in(in_.peek(), BareInTwo) || is_wide(in_.peek())) {
        // One slip, such as a quote inside a quoted statement, gives a run of these.
        if (record.end != glued_end_) {
          in_.error(in_.next_character(), "a space must stand between two values",
                    R"(for a quote inside a string write `\"`, or use a raw string: #"..."#)");
        }
        spaced = parse_entry(record);
        glued_end_ = record.end;
      } else {
        in_.skip_stray_text();
        spaced = in_.skip_node_space();
      }
    }
  }

  // Says whether white space followed it.
  [[gnu::flatten, gnu::noinline]] bool parse_entry(NodeRecord& record) {
    const bool annotated = in_.peek() == '(';
    Token token = parse_annotated_value(false);
    record.end = in_.offset();
    bool spaced = in_.skip_node_space();
    if (in_.peek() == '=') {
      if (token.kind != Kind::String || annotated) {
        in_.error(in_.next_character(), "a property's name must be a string with no type annotation");
      }
      in_.advance();
      spaced |= in_.skip_node_space();
      if (spaced && is_one()) in_.error(token.span, "KDL 1 allows no space around `=`");
      Token key = token;
      token = parse_annotated_value(!spaced && is_in(in_.peek(), BareInTwo) &&
                                    is_one_of(spelling(key.span), {"required", "raw", "keyed"}));
      record.end = in_.offset();
      spaced = in_.skip_node_space();
      key.is_key = true;
      if (token.kind != Kind::Missing) add(key);
    }
    if (is_one() && token.kind == Kind::String && !token.decoded && token.detail == 0) {
      in_.error(token.span, "KDL 1 needs quotes around a string value");
    }
    if (token.kind != Kind::Missing) add(token);
    return spaced;
  }

  std::string_view spelling(Span span) const { return {text_.data() + span.begin, span.size()}; }

  Token parse_annotated_value(bool bare_boolean) {
    if (in_.peek() == '(') parse_annotation();
    if (!at_node_end() && in_.peek() != '{') return in_.scan_value(bare_boolean);
    return missing_value();
  }

  [[gnu::cold, gnu::noinline]] Token missing_value() {
    in_.error({in_.offset(), in_.offset()}, "expected a value here");
    return {};
  }

  [[gnu::cold, gnu::noinline]] void parse_annotation() {
    const uint32_t begin = in_.offset();
    in_.advance();
    in_.skip_node_space();
    const Token name = at_node_end() || in_.peek() == ')' ? Token{} : in_.scan_value();
    in_.skip_node_space();
    const bool closed = in_.peek() == ')';
    if (closed) in_.advance();
    const Span span{begin, in_.offset()};
    if (closed && name.kind == Kind::String) {
      document_.annotations.push_back({span, name});
      in_.count(span);
    } else {
      in_.error(span, "a type annotation is one string in parentheses", "text that holds parentheses needs quotes");
    }
    in_.skip_node_space();
  }

  void parse_blocks(size_t node, uint32_t node_begin, int depth) {
    bool dropping = std::exchange(dropping_block_, false);
    while (in_.peek() == '{') {
      const Mark before = mark();
      const Span brace = in_.next_character();
      if (!dropping && document_.nodes[node].block_begin != 0) in_.error(brace, "a node has only one block");
      const bool closed = parse_block(node_begin, depth + 1);
      NodeRecord& record = document_.nodes[node];
      record.end = in_.offset();
      if (dropping) {
        drop_since(before);
      } else if (record.block_begin == 0) {
        record.block_begin = brace.begin;
      }
      if (!closed) return;
      in_.skip_node_space();
      dropping = in_.at_pair('/', '-') && skip_slashdash();
    }
    if (!at_node_end()) in_.error(in_.next_character(), "expected a line break or `;` after the block");
  }

  // Says whether it was closed.
  bool parse_block(uint32_t node_begin, int depth) {
    const Span brace = in_.next_character();
    if (depth > limits::kdl_depth) in_.give_up(brace, fmt::format("blocks nest more than {} deep", limits::kdl_depth));
    in_.advance();
    const auto outer = nesting_ == Nesting::ByIndentation ? indentation(node_begin) : std::nullopt;
    bool indented = false;  // the block's own nodes are, so its indentation means something
    for (in_.skip_line_space(); !in_.at_end(); in_.skip_line_space()) {
      const auto inner = outer ? indentation(in_.offset()) : std::nullopt;
      if (in_.peek() != '}') {
        if (inner && (*inner < *outer || (indented && *inner == *outer))) break;
        indented = indented || !inner || *inner > *outer;
        parse_node(depth);
      } else if (inner && *inner < *outer) {
        break;
      } else if (inner && *inner > *outer) {
        skip_stray_brace();
      } else {
        in_.advance();
        return true;
      }
    }
    // An open string or comment has taken the rest of the file, and is the only fault.
    if (!in_.at_end() || !document_.misshapen) {
      in_.error(brace, "this `{` is never closed", "add `}` after the block's last node");
      balanced_ = in_.gave_up();
    }
    return false;
  }

  Document& document_;
  std::string_view text_;
  Scanner in_;
  Nesting nesting_;
  bool balanced_ = true;
  bool dropping_block_ = false;
  uint32_t glued_end_ = 0;
};

// Says whether the text is UTF-8.
bool check_characters(const Source& source, Diagnostics& errors) {
  const std::string_view text = source.text();
  const auto report = [&](size_t at, uint32_t size, std::string message, const char* help) {
    const Span span{static_cast<uint32_t>(at), static_cast<uint32_t>(at + size)};
    errors.push_back({.rule = syntax_rule, .message = std::move(message), .location = {&source, span}, .help = help});
  };
  size_t at = skip_plain_ascii(text, text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  if (at == text.size()) return true;
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
      (text.size() >= 4 && (text[0] == '\0') != (text[1] == '\0') && text[at + 2] == '\0')) {
    report(0, 0, "the file is encoded as UTF-16, and KDL must be UTF-8", "save it as UTF-8");
    return false;
  }
  if (const size_t bad = find_invalid_utf8(text.substr(at)); bad != std::string_view::npos) {
    report(at + bad, 1, fmt::format("the byte 0x{:02X} is not valid UTF-8", static_cast<uint8_t>(text[at + bad])),
           "save the file as UTF-8");
    return false;
  }
  while (at < text.size() && errors.size() < most_errors) {
    const auto [code_point, size] = character_at(&text[at]);
    if (is_forbidden(code_point)) {
      report(at, size,
             fmt::format("the invisible character U+{:04X} is not allowed", static_cast<uint32_t>(code_point)),
             "remove it; inside a quoted string it can be written as `\\u{...}`");
    }
    at += size;
    if (at < text.size() && !is_wide(text[at])) at = skip_plain_ascii(text, at);
  }
  return true;
}

std::optional<Document> parse_version_one(const Source& source) {
  Document document{.source = &source, .version = Version::One};
  Diagnostics errors;
  Parser(document, errors, 0, Nesting::ByBraces).run();
  if (!errors.empty()) return std::nullopt;
  return document;
}

// Offered only where the result is KDL 2: what `/-` drops, for one, is not respelt.
std::optional<Fix> upgrade(const Document& old) {
  Fix fix{.title = "rewrite the file as KDL 2", .edits = upgrade_edits(old), .safe = true};
  const std::string_view before = old.source->text();
  std::string after;
  uint32_t copied = 0;
  for (const Edit& edit : fix.edits) {
    after.append(before.substr(copied, edit.location.span.begin - copied)).append(edit.replacement);
    copied = edit.location.span.end;
  }
  const Source source({}, std::move(after.append(before.substr(copied))));
  Document document{.source = &source};
  Diagnostics errors;
  check_characters(source, errors);
  Parser(document, errors, 0, Nesting::ByBraces).run();
  return errors.empty() && document.tokens.size() == old.tokens.size() ? std::optional(std::move(fix)) : std::nullopt;
}

}  // namespace

Document parse(const Source& source, Diagnostics& diagnostics) {
  Diagnostics errors;
  Document document{.source = &source};
  const auto unreadable = [&] {
    diagnostics.push_back(std::move(errors.back()));
    return Document{
        .source = &source, .tokens = {Token()}, .nodes = {{0, 1, 1}}, .has_errors = true, .misshapen = true};
  };
  if (!check_characters(source, errors)) return unreadable();
  const size_t character_errors = errors.size();
  const Outcome outcome = Parser(document, errors, most_errors, Nesting::ByBraces).run();
  if (errors.empty()) return document;
  if (outcome == Outcome::TooLarge) return unreadable();

  if (auto old = parse_version_one(source)) {
    diagnostics.push_back({.severity = Severity::Warning,
                           .rule = version_one_rule,
                           .message = "this file is valid only as KDL 1, and was read as that",
                           .location = errors.front().location,
                           .label = errors.front().message,
                           .help = errors.front().help,
                           .fix = upgrade(*old)});
    return std::move(*old);
  }
  if (outcome == Outcome::Unbalanced) {
    errors.resize(character_errors);
    document = {.source = &source};
    Parser(document, errors, most_errors, Nesting::ByIndentation).run();
  }
  document.has_errors = true;
  std::ranges::sort(errors, {},
                    [](const Diagnostic& error) { return std::tie(error.location.span.begin, error.message); });
  std::ranges::move(errors, std::back_inserter(diagnostics));
  return document;
}

}  // namespace guard::kdl
