#include "grammar/sql/ddl/postgres/older_syntax.h"

#include <fmt/core.h>

#include <vector>

#include "grammar/sql/postgres/lexer.h"

namespace guard::sql::postgres {
namespace {

class Respelling {
 public:
  explicit Respelling(std::string_view text) : text_(text) {
    std::vector<size_t> open;
    for (Lexer lexer(text); const Lexeme token = lexer.next();) {
      if (token.is("(")) open.push_back(tokens_.size());
      if (token.is(")") && !open.empty()) {
        partners_[open.back()] = tokens_.size();
        partners_.push_back(open.back());
        open.pop_back();
      } else {
        partners_.push_back(tokens_.size());
      }
      tokens_.push_back(token);
    }
  }

  std::string run() {
    const bool table = matches(0, {"alter", "table"}) || (at(0).is("create") && at(1).is("table")) ||
                       (at(0).is("create") && at(2).is("table")) || at(1).is("domain");
    for (; next_ < tokens_.size(); ++next_) {
      if (table) respell_table_clause();
      respell_expression();
      // psql's variable for a role.
      if (matches(next_ - 2, {"owner", "to", ":"})) replace(1, "");
    }
    return result_.append(text_.substr(copied_));
  }

 private:
  // An index before the first token wraps around, and so is past the last.
  Lexeme at(size_t index) const { return index < tokens_.size() ? tokens_[index] : Lexeme{}; }

  bool matches(size_t index, std::initializer_list<std::string_view> words) const {
    for (const std::string_view word : words) {
      if (!at(index++).is(word)) return false;
    }
    return true;
  }

  // Pads with spaces, so that columns keep their places where they can.
  void replace(size_t count, std::string_view with) {
    const size_t begin = at(next_).span.begin;
    next_ += count - 1;
    result_ += fmt::format("{}{:{}}", text_.substr(copied_, begin - copied_), with, at(next_).span.end - begin);
    copied_ = at(next_).span.end;
  }

  void respell_table_clause() {
    const Lexeme before = at(next_ - 1);
    const bool opens_item =
        before.is_any({"(", ",", "add"}) || (at(next_ - 2).is("constraint") && at(next_ - 3).is_any({"(", ",", "add"}));
    if (matches(next_, {"check", "("})) {
      replace(partners_[next_ + 1] - next_ + 1, "CHECK(true)");
    } else if (opens_item && matches(next_, {"not", "null"}) && at(next_ + 2).is_name()) {
      replace(3, "CHECK(true)");
    } else if (matches(next_, {"not", "null", "no", "inherit"})) {
      replace(4, "");
    } else if (matches(next_, {"not", "enforced"}) || matches(next_, {"without", "overlaps"}) ||
               (!opens_item && at_storage_clause())) {
      replace(2, "");
    } else if (at(next_).is("period") && before.is(",") && at(next_ + 2).is(")") && in_foreign_key(next_ + 2)) {
      replace(1, "");
    } else if (at(next_).is("default") &&
               (matches(next_ - 2, {"set", "statistics"}) || matches(next_ - 2, {"set", "storage"}))) {
      replace(1, before.is("storage") ? "main" : "0");
    } else if (at(next_).is(")") && matches(partners_[next_] - 3, {"generated", "always", "as"}) &&
               !at(next_ + 1).is("stored")) {
      replace(at(next_ + 1).is("virtual") ? 2 : 1, ")STORED ");
    }
  }

  bool at_storage_clause() const {
    return at(next_).is("storage") && !at(next_ - 1).is_any({"set", "column", "including", "excluding"}) &&
           at(next_ + 1).is_any({"plain", "external", "extended", "main", "default"});
  }

  bool in_foreign_key(size_t close) const {
    const size_t open = partners_[close];
    return matches(open - 2, {"foreign", "key"}) || at(open - 2).is("references") || at(open - 4).is("references");
  }

  void respell_expression() {
    if (at(next_).is("json") && (at(next_ - 1).is("is") || matches(next_ - 2, {"is", "not"}))) {
      size_t count = at(next_ + 1).is_any({"value", "scalar", "array", "object"}) ? 2 : 1;
      if (at(next_ + count).is_any({"with", "without"}) && at(next_ + count + 1).is("unique")) {
        count += at(next_ + count + 2).is("keys") ? 3 : 2;
      }
      replace(count, "NULL");
    } else if (at(next_).is(")") && lacks_alias()) {
      replace(1, fmt::format(") unnamed_subquery_{} ", next_));
    }
  }

  // Of a subquery in FROM that closes at the next token.
  bool lacks_alias() const {
    const size_t open = partners_[next_];
    const Lexeme after = at(next_ + 1);
    return at(open - 1).is_any({"from", "join", "lateral"}) && !at(open - 2).is("distinct") &&
           at(open + 1).is_any({"select", "with", "values"}) &&
           (!after.is_name() ||
            after.is_any({"where", "group", "having", "order", "limit", "union", "except", "intersect", "on", "using",
                          "join", "left", "right", "full", "inner", "cross", "natural", "with"}));
  }

  std::string_view text_;
  std::vector<Lexeme> tokens_;
  std::vector<size_t> partners_;  // of a parenthesis, the index of the other one; else its own
  size_t next_ = 0;
  size_t copied_ = 0;
  std::string result_;
};

}  // namespace

std::string in_older_syntax(std::string_view statement) { return Respelling(statement).run(); }

}  // namespace guard::sql::postgres
