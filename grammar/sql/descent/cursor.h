#pragma once

#include <algorithm>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/sql/descent/lexer.h"

namespace guard::sql::descent {

// Thrown where the text leaves the grammar. The cursor can go on with next_statement().
struct SyntaxError {
  Fault fault;
};

// A key as messages spell it.
std::string upper_case(std::string_view key);

// A position among the lexemes of one statement. Keys are words in lower case, or symbols: accept("create", "table").
// Spans count from the start of the whole text.
class Cursor {
 public:
  explicit Cursor(std::unique_ptr<Lexer> lexer) : lexer_(std::move(lexer)) {}

  // Drops what is left of this statement and lexes the next, which may be empty. False once the text is used up.
  // Every `;` ends one, so a BEGIN ... END body calls this between its statements.
  bool next_statement();
  // Whether this statement ends in a `;` while a script's DELIMITER is something else, so that a body goes on.
  bool ends_inside_body() const;

  // Never goes past the statement's End. References last until next_statement().
  const Lexeme& peek(size_t ahead = 0) const { return lexemes_[std::min(position_ + ahead, lexemes_.size() - 1)]; }
  const Lexeme& previous() const { return lexemes_[position_ == 0 ? 0 : position_ - 1]; }
  const Lexeme& advance() {
    const Lexeme& current = lexemes_[position_];
    if (current.kind != Lex::End) ++position_;
    return current;
  }
  size_t position() const { return position_; }
  void rewind(size_t position) { position_ = position; }
  // Moves past one lexeme, or past a whole group in parentheses.
  void skip();

  bool at(Lex kind) const { return lexemes_[position_].kind == kind; }
  bool at_end() const { return at(Lex::End); }

  // With several keys, these stand for that whole sequence.
  template <class... Rest>
  bool at(std::string_view key, Rest... rest) const {
    [[maybe_unused]] size_t ahead = 0;
    return lexemes_[position_].key == key && ((peek(++ahead).key == rest) && ...);
  }
  template <class... Rest>
  bool accept(std::string_view key, Rest... rest) {
    if (!at(key, rest...)) return false;
    position_ += 1 + sizeof...(rest);
    return true;
  }
  template <class... Rest>
  void expect(std::string_view key, Rest... rest) {
    if (!accept(key)) fail_expecting_any({key});
    if constexpr (sizeof...(rest) > 0) expect(rest...);
  }

  // These stand for any one of the keys.
  template <class... Keys>
  bool at_any(Keys... keys) const {
    return (at(keys) || ...);
  }
  template <class... Keys>
  bool accept_any(Keys... keys) {
    return (accept(keys) || ...);
  }
  template <class... Keys>
  void expect_any(Keys... keys) {
    if (!accept_any(keys...)) fail_expecting_any({keys...});
  }

  // `what` reads as in "expected a table name, found `)`".
  const Lexeme& expect(Lex kind, std::string_view what);
  [[noreturn]] void fail_expecting(std::string_view what) const;
  [[noreturn]] void fail_expecting_any(std::initializer_list<std::string_view> keys) const;
  [[noreturn]] static void fail(Span span, std::string message, std::string help = {});
  // As fail(), for what the engine parses but we do not.
  [[noreturn]] static void give_up(Span span, std::string message, std::string help);

  // Notes a fault that does not stop the parse. Whoever takes a tree must look at faults() too, and may clear them.
  void refuse(FaultKind kind, Span span, std::string message, std::string help = {});
  std::vector<Fault>& faults() { return lexer_->faults(); }

  // From the start of `first` to the end of the last lexeme consumed.
  Span since(Span first) const { return {first.begin, std::max(first.begin, previous().span.end)}; }
  std::string_view source(Span span) const { return lexer_->text().substr(span.begin, span.size()); }
  Arena& arena() const { return lexer_->arena(); }
  bool in_script() const { return lexer_->reading() == Reading::Script; }

  // Held by each recursive rule. It keeps both the recursion and the tree's height within limits::sql_depth.
  class Level {
   public:
    explicit Level(Cursor& cursor);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level();

    // What the rule has parsed so far becomes the child of a new node, as at each link of a + b + c.
    void link();

   private:
    Cursor& cursor_;
    int outer_peak_;
  };

 protected:
  ~Cursor() = default;

  // Advice for a slip that people really make at the cursor, or nothing.
  virtual std::string hint() const = 0;

 private:
  void check_height(int height) const;

  std::unique_ptr<Lexer> lexer_;
  std::vector<Lexeme> lexemes_;
  size_t position_ = 0;
  int depth_ = 0;
  int peak_ = 0;  // the depth of the lowest node below the innermost Level
};

}  // namespace guard::sql::descent
