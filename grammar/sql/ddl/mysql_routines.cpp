#include <utility>

#include "grammar/sql/ddl/mysql_reader.h"
#include "src/base/text.h"

namespace guard::sql::ddl {

void MysqlReader::create_trigger(IfExists if_exists) {
  CreateTrigger trigger{.if_exists = if_not_exists(if_exists)};
  trigger.name = in_.path("a trigger name").back();
  in_.expect_any("before", "after");
  trigger_event(trigger);
  in_.expect("on");
  trigger.table = in_.path("a table name");
  in_.expect("for", "each", "row");
  if (in_.accept_any("follows", "precedes")) in_.advance();
  trigger.code = body();
  emit(trigger);
}

List<Parameter> MysqlReader::parameters(Path routine) {
  const std::string name = ascii_lower(routine.back().text);
  without_outputs_.insert(name);
  std::vector<Parameter> found;
  in_.expect("(");
  for (bool more = !in_.at(")"); more; more = in_.accept(",")) {
    in_.accept("in");
    if (in_.accept_any("out", "inout")) without_outputs_.erase(name);
    Parameter parameter{.name = in_.name("a parameter name")};
    parameter.type = in_.type_name();
    skip_item();
    found.push_back(parameter);
  }
  in_.expect(")");
  return arena().list(found);
}

void MysqlReader::characteristics(CreateFunction& routine) {
  while (true) {
    if (in_.accept("sql", "security")) {
      routine.as_caller = in_.advance().key == "invoker";
    } else if (in_.accept_any("comment", "collate")) {
      in_.advance();
    } else if (!in_.accept("language", "sql") && !in_.accept("deterministic") && !in_.accept("not", "deterministic") &&
               !in_.accept("contains", "sql") && !in_.accept("no", "sql") && !in_.accept("reads", "sql", "data") &&
               !in_.accept("modifies", "sql", "data")) {
      return;
    }
  }
}

void MysqlReader::create_routine(IfExists if_exists, bool procedure) {
  CreateFunction routine{.procedure = procedure, .if_exists = if_not_exists(if_exists), .as_caller = false};
  routine.name = in_.path("a routine name");
  routine.parameters = parameters(routine.name);
  if (!procedure) {
    in_.expect("returns");
    routine.returns = in_.type_name();
  }
  characteristics(routine);
  routine.sql_language = !in_.at("language");
  routine.code = body();
  emit(routine);
}

Code MysqlReader::body() {
  Draft draft;
  std::vector<Change> outer_changes = std::exchange(changes_, {});
  Variables::Scope outer_scope = variables_.enter_routine();
  const Span first = in_.peek().span;
  last_change_end_ = first.begin;
  compound(draft);
  variables_.leave_routine(std::move(outer_scope));
  const std::vector<Change> effects = std::exchange(changes_, std::move(outer_changes));
  return {.statements = arena().list(draft.statements),
          .variables = arena().list(draft.variables),
          .assigned_columns = arena().list(draft.assigned_columns),
          .opaque = draft.opaque,
          .effects = effects.empty() ? nullptr : arena().make(Block{arena().list(effects)}),
          .text = in_.source(in_.since(first)),
          .procedures = arena().list(draft.procedures)};
}

// Each `;` ends a run of openings and one simple statement or END, so no recursion is needed. It never throws: a part
// that cannot be read makes the body opaque, and the rest of the body is still not taken for the script's own.
void MysqlReader::compound(Draft& draft) {
  std::vector<OpenBlock> blocks;
  const Condition* outer = condition_;
  in_body_ = true;
  while (true) {
    while (open_block(draft, blocks) || continue_block(draft, blocks)) {
    }
    const Condition* after_statement = condition_;
    if (handler()) {
      condition_ = &unknown_condition;
      const size_t depth = blocks.size();
      while (open_block(draft, blocks)) {
      }
      if (blocks.size() > depth) blocks[depth].outer = std::exchange(after_statement, condition_);
    }
    if (in_.accept("until")) test(draft, "end");
    if (in_.at("end") && !blocks.empty()) {
      after_statement = blocks.back().outer;
      blocks.pop_back();
    } else if (!in_.at_end()) {
      note_exit(blocks);
      simple_statement(draft);
    }
    skip_rest();
    condition_ = after_statement;
    if (blocks.empty() || in_.peek().text != ";" || !in_.next_statement()) break;
  }
  in_body_ = false;
  draft.opaque |= !blocks.empty();
  condition_ = outer;
  not_returned_ = nullptr;
}

// What follows the LEAVE of a BEGIN block runs only where that did not.
void MysqlReader::note_exit(std::span<const OpenBlock> blocks) {
  const auto is_left = [&](const OpenBlock& block) {
    return equal_ignoring_ascii_case(block.loop_label, in_.peek(1).text);
  };
  if (!in_.at("leave") || std::ranges::any_of(blocks, is_left)) return;
  not_returned_ = both(not_returned_, negation(condition_, arena()), arena());
}

// Reads up to `closer`, and stops before it.
const Condition* MysqlReader::test(Draft& draft, std::string_view closer) {
  const Expr* expression = attempt([&] { return in_.expression(); });
  if (!in_.at(closer)) expression = nullptr;
  draft.add(select(expression));
  while (!in_.at_end() && !in_.at(closer)) in_.skip();
  return variables_.condition(expression);
}

bool MysqlReader::open_block(Draft& draft, std::vector<OpenBlock>& blocks) {
  const std::string_view label = in_.peek(1).key == ":" ? in_.peek().text : "";
  if (!label.empty()) in_.rewind(in_.position() + 2);
  if (!in_.at_any("begin", "loop", "repeat", "if", "while", "case", "for")) return false;
  OpenBlock& block = blocks.emplace_back(OpenBlock{condition_, Branches(condition_)});
  const std::string_view opener = in_.advance().key;
  if (opener == "begin") {
    in_.accept("not", "atomic");
  } else if (opener == "if") {
    condition_ = block.branches.when(test(draft, "then"), arena());
    in_.advance();
  } else if (opener != "case") {
    if (opener == "while" || opener == "for") {
      test(draft, "do");
      in_.advance();
    }
    block.loop_label = label;
    condition_ = &unknown_condition;
  } else if (!in_.at("when")) {
    test(draft, "when");
    block.branches = Branches(&unknown_condition);
  }
  return true;
}

bool MysqlReader::continue_block(Draft& draft, std::vector<OpenBlock>& blocks) {
  if (blocks.empty() || !in_.at_any("elseif", "when", "else")) return false;
  Branches& branches = blocks.back().branches;
  if (in_.advance().key == "else") {
    condition_ = branches.otherwise();
  } else {
    condition_ = branches.when(test(draft, "then"), arena());
    in_.advance();
  }
  return true;
}

// Moves to the statement that handles the error.
bool MysqlReader::handler() {
  if (!in_.at("declare") || in_.peek(2).key != "handler") return false;
  while (!in_.at_end() && !in_.accept("for")) in_.advance();
  do {
    if (in_.accept_any("sqlstate", "not")) in_.accept("value");
    in_.advance();
  } while (in_.accept(","));
  return true;
}

void MysqlReader::declare(Draft& draft) {
  const size_t first = draft.variables.size();
  do {
    draft.variables.push_back(in_.name("a variable name").text);
  } while (in_.accept(","));
  if (in_.accept("cursor", "for")) return draft.add(whole_statement());
  draft.opaque |= in_.at("cursor");
  while (!in_.at_end() && !in_.accept("default")) in_.skip();
  if (in_.at_end()) return;
  const Expr* value = in_.expression();
  draft.add(select(value));
  variables_.assign(std::string(draft.variables[first]), variables_.value_of(value), nullptr);
}

void MysqlReader::simple_statement(Draft& draft) {
  bool understood = false;
  read_or_give_up([&] {
    if (in_.accept("declare")) {
      declare(draft);
    } else if (in_.accept("set")) {
      set(draft);
    } else if (in_.accept_any("return", "do")) {
      do {
        draft.add(select(in_.expression()));
      } while (in_.accept(","));
      expect_end();
    } else if (in_.accept_any("signal", "resignal")) {
      while (!in_.at_end()) {
        if (in_.advance().key == "=") draft.add(select(in_.expression()));
      }
    } else if (in_.accept("call")) {
      call(draft);
    } else if (in_.accept("fetch")) {
      while (!in_.at_end()) variables_.assign(std::string(in_.advance().text), {}, nullptr);
    } else if (in_.at_query_or_write()) {
      query_or_write(draft);
    } else if (!in_.at_any("open", "close", "leave", "iterate", "get")) {
      draft.opaque = true;
      statement();
    }
    understood = in_.faults().empty();
  });
  draft.opaque |= !understood;
}

}  // namespace guard::sql::ddl
