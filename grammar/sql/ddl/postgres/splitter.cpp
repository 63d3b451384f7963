#include "grammar/sql/ddl/postgres/splitter.h"

#include "src/base/text.h"

namespace guard::sql::postgres {
namespace {

// Tells a `;` that ends a statement from one among the actions of a rule or inside BEGIN ATOMIC. Parentheses count
// nowhere else, so that one left open spoils only its own statement.
class Nesting {
 public:
  Nesting(const Lexeme& first, Lexer rest) {
    if (!first.is("create")) return;
    if (rest.accept("or")) rest.next();
    const Lexeme object = rest.next();
    rule_ = object.is("rule");
    routine_ = object.is_any({"function", "procedure"});
  }

  void see(const Lexeme& previous, const Lexeme& token) {
    if (rule_) {
      if (token.is("(")) ++depth_;
      if (token.is(")")) --depth_;
    } else if (routine_ && !previous.is_any({".", "as"})) {
      if (depth_ > 0 ? token.is("case") : previous.is("begin") && token.is("atomic")) ++depth_;
      if (depth_ > 0 && token.is("end")) --depth_;
    }
  }

  bool inside() const { return depth_ > 0; }

 private:
  bool rule_ = false;
  bool routine_ = false;
  int64_t depth_ = 0;
};

}  // namespace

std::optional<Piece> Splitter::next() {
  if (lexer_.unclosed()) return std::nullopt;
  size_t before = 0;
  Lexeme first;
  do {
    before = lexer_.offset();
    first = lexer_.next();
  } while (first.is(";"));
  if (first.is("\\")) return command(first.span.begin);
  if (first) return statement(first);
  if (lexer_.unclosed()) return Piece{PieceKind::Unclosed, trim(text_.substr(before))};
  return std::nullopt;
}

size_t Splitter::line_end(size_t offset) const { return std::min(text_.find('\n', offset), text_.size()); }

Piece Splitter::command(size_t begin) {
  lexer_.seek(line_end(begin));
  const std::string_view line = trim(text_.substr(begin, lexer_.offset() - begin));
  skip_copy_data(line.substr(1));
  return {PieceKind::Command, line};
}

Piece Splitter::statement(Lexeme first) {
  Nesting nesting(first, lexer_);
  PieceKind kind = PieceKind::Statement;
  Lexeme last = first;
  while (const Lexeme token = lexer_.next()) {
    if (token.is(";") && !nesting.inside()) break;
    if (token.is("\\")) {
      if (lexer_.peek().is("gexec")) {
        kind = PieceKind::Generator;
        lexer_.next();
      } else if (!lexer_.accept(";")) {
        lexer_.seek(token.span.begin);
      }
      break;
    }
    nesting.see(last, token);
    last = token;
  }
  if (lexer_.unclosed()) return {PieceKind::Unclosed, text_.substr(first.span.begin)};
  const std::string_view text = text_.substr(first.span.begin, last.span.end - first.span.begin);
  skip_copy_data(text);
  return {kind, text};
}

void Splitter::skip_copy_data(std::string_view statement) {
  Lexer words(statement);
  if (!words.accept("copy")) return;
  words.take_until({"from"});
  if (!words.accept("from") || !words.accept("stdin")) return;
  size_t end = line_end(lexer_.offset());
  while (end < text_.size()) {
    const size_t begin = end + 1;
    end = line_end(begin);
    const std::string_view line = text_.substr(begin, end - begin);
    if (line == "\\." || line == "\\.\r") break;
  }
  lexer_.seek(end);
}

}  // namespace guard::sql::postgres
