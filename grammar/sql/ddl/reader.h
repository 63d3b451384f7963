#pragma once

#include <memory>
#include <vector>

#include "grammar/sql/ddl/change.h"
#include "grammar/sql/descent/parser.h"

namespace guard::sql::ddl {

// What the readers of SQLite and MySQL scripts share.
class Reader {
 public:
  explicit Reader(std::unique_ptr<descent::Parser> parser) : parser_(std::move(parser)), in_(*parser_) {}
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  virtual ~Reader() = default;

  std::vector<Change> read();

 protected:
  using Lex = descent::Lex;
  using Parts = std::vector<TablePart>;

  // Moves past a line meant for the command-line client, which needs no `;`. False if none starts here.
  virtual bool client_command() = 0;
  virtual void statement() = 0;

  // Runs `read`. If that fails, what it emitted gives way to one Unreadable change.
  template <class Read>
  void read_or_give_up(Read read) {
    const Span first = in_.peek().span;
    const size_t emitted = changes_.size();
    in_.faults().clear();
    try {
      read();
    } catch (const descent::SyntaxError& error) {
      changes_.resize(emitted);
      skip_rest();
      emit(Unreadable{.reason = arena().text(error.fault.message), .text = in_.source(in_.since(first))});
    }
    for (size_t i = emitted; i < changes_.size(); ++i) changes_[i].span = in_.since(first);
  }

  // What `read` gives, or null where it fails or has a fault. Then the cursor is back where it was.
  template <class Read>
  auto attempt(Read read) -> decltype(read()) {
    const size_t start = in_.position();
    in_.faults().clear();
    try {
      if (const auto* tree = read(); in_.faults().empty()) return tree;
    } catch (const descent::SyntaxError&) {
      in_.faults().clear();
    }
    in_.rewind(start);
    return nullptr;
  }

  template <class Node>
  void emit(Node node) {
    changes_.push_back({.node = node, .condition = condition_here()});
  }
  // The changes of SQL that stood in a string.
  void emit_quoted(std::vector<Change> changes, const Condition* condition);
  const Condition* condition_here() const { return both(not_returned_, condition_, arena()); }

  Arena& arena() const { return in_.arena(); }
  void skip_rest();
  // Moves past a statement that defines nothing.
  void skip_data();
  // Moves past the rest of the line, and gives it.
  std::string_view rest_of_line();
  void expect_end();
  bool at_item_end() const { return in_.at_end() || in_.at_any(",", ")"); }
  void skip_item();
  // Takes the word after DROP if it is one that both dialects have.
  std::optional<ObjectKind> accept_object_kind();
  IfExists if_not_exists(IfExists otherwise = IfExists::Fail);

  // SELECT expression; null for null.
  const Query* select(const Expr* expression) const;
  // Null where it cannot be read. Either way the statement is used up.
  const Query* final_query();
  // Likewise, for a query or a write.
  const Query* whole_statement();
  // At the AS.
  void view_query(CreateView& view);
  void trigger_event(CreateTrigger& trigger);
  void column_type(ColumnSpec& column);
  // At the "(".
  void generated_expression(ColumnSpec& column);
  // (a, b DESC, c(10), (d + 1))
  List<Name> key_columns();
  // After REFERENCES.
  AddForeignKey references(Name name, List<Name> columns);

  std::unique_ptr<descent::Parser> parser_;
  descent::Parser& in_;
  std::vector<Change> changes_;
  const Condition* condition_ = nullptr;     // of the branches and loops around
  const Condition* not_returned_ = nullptr;  // under which nothing above has left the routine or its block

 private:
  KeyAction key_action();
};

}  // namespace guard::sql::ddl
