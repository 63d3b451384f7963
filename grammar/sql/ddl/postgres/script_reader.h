#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "grammar/sql/ddl/change.h"
#include "grammar/sql/ddl/postgres/plpgsql.h"
#include "grammar/sql/ddl/postgres/splitter.h"
#include "grammar/sql/tree/arena.h"

namespace guard::sql::postgres {

// Gathers the changes of a script, or of the body of a routine.
class ScriptReader {
 public:
  ScriptReader(std::string_view script, Arena& arena) : script_(script), arena_(arena) {}

  // Sets the place and the condition of the changes that follow.
  void move_to(std::string_view statement, const ddl::Condition* condition);
  void read(const Piece& piece);
  void add(const decltype(ddl::Change::node)& node) { changes_.push_back({span_, node, condition_}); }
  std::vector<ddl::Change> changes() && { return std::move(changes_); }

  // A DO block, whose changes are the script's own.
  void run_block(std::string_view language, std::string_view body);
  ddl::Code read_routine(std::string_view language, std::string_view body) const;

  // Nothing for text that is not a part of the script, such as a string with its escapes undone.
  std::optional<Span> span_of(std::string_view text) const;
  Arena& arena() const { return arena_; }

 private:
  struct Routine {
    std::vector<const Query*> statements;
    std::vector<Path> procedures;
    bool opaque = false;
  };

  // A reader for code inside the present statement.
  ScriptReader nested() const;
  Procedure read_body(std::string_view language, std::string_view body);
  void read_statements(std::string_view text);
  void read_statement(std::string_view text);
  void read_call(std::string_view call);
  void read_step(const Step& step, std::string_view body);
  void read_dynamic(std::string_view expression, std::string_view body);
  void give_up(std::string_view reason, std::string_view text);

  std::string_view script_;
  Arena& arena_;
  std::vector<ddl::Change> changes_;
  Span span_;
  const ddl::Condition* condition_ = nullptr;
  int depth_ = 0;
  std::optional<Routine> routine_;  // while reading one
};

}  // namespace guard::sql::postgres
