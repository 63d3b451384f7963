#include "grammar/sql/descent/cursor.h"

#include <fmt/core.h>

#include <utility>

#include "src/base/input_limits.h"

namespace guard::sql::descent {
namespace {

constexpr size_t usual_lexemes = 128;
constexpr size_t longest_quotation = 40;

std::string describe(const Lexeme& lexeme, std::string_view source) {
  if (source.empty()) return "the end of the statement";
  if (lexeme.kind == Lex::String) return "a string";
  if (source.size() > longest_quotation || source.find('\n') != std::string_view::npos) return "something else";
  return fmt::format("{}`{}`", lexeme.reserved ? "the keyword " : "", source);
}

}  // namespace

bool Cursor::next_statement() {
  if (!lexemes_.empty() && lexemes_.back().span.empty()) {
    position_ = lexemes_.size() - 1;
    return false;
  }
  lexemes_.clear();
  lexemes_.reserve(usual_lexemes);
  position_ = 0;
  lexer_->read_statement(lexemes_);
  return true;
}

bool Cursor::ends_inside_body() const { return lexer_->has_delimiter() && lexemes_.back().text == ";"; }

void Cursor::skip() {
  if (at("(")) position_ = peek().closer;
  advance();
}

const Lexeme& Cursor::expect(Lex kind, std::string_view what) {
  if (!at(kind)) fail_expecting(what);
  return advance();
}

void Cursor::fail_expecting(std::string_view what) const {
  const Lexeme& found = peek();
  if (found.kind == Lex::Invalid) fail(found.span, std::string(found.text), hint());
  fail(found.span.empty() ? previous().span : found.span,
       fmt::format("expected {}, found {}", what, describe(found, source(found.span))), hint());
}

void Cursor::fail_expecting_any(std::initializer_list<std::string_view> keys) const {
  std::string what;
  for (const std::string_view& key : keys) {
    if (!what.empty()) what += &key + 1 == keys.end() ? " or " : ", ";
    what += fmt::format("`{}`", upper_case(key));
  }
  fail_expecting(what);
}

void Cursor::fail(Span span, std::string message, std::string help) {
  throw SyntaxError{{FaultKind::Syntax, span, std::move(message), std::move(help)}};
}

void Cursor::give_up(Span span, std::string message, std::string help) {
  throw SyntaxError{{FaultKind::Unsupported, span, std::move(message), std::move(help)}};
}

void Cursor::refuse(FaultKind kind, Span span, std::string message, std::string help) {
  faults().push_back({kind, span, std::move(message), std::move(help)});
}

void Cursor::check_height(int height) const {
  if (height <= limits::sql_depth) return;
  give_up(previous().span, fmt::format("the statement is nested more than {} levels deep", limits::sql_depth),
          "each operator, join or UNION in a chain counts as a level: split the statement");
}

Cursor::Level::Level(Cursor& cursor) : cursor_(cursor), outer_peak_(cursor.peak_) {
  cursor.check_height(cursor.depth_ + 1);
  cursor.peak_ = ++cursor.depth_;
}

Cursor::Level::~Level() {
  --cursor_.depth_;
  cursor_.peak_ = std::max(cursor_.peak_, outer_peak_);
}

void Cursor::Level::link() { cursor_.check_height(++cursor_.peak_); }

std::string upper_case(std::string_view key) {
  std::string upper(key);
  for (char& c : upper) {
    if (c >= 'a' && c <= 'z') c = static_cast<char>(c - ('a' - 'A'));
  }
  return upper;
}

}  // namespace guard::sql::descent
