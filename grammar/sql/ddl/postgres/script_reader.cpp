#include "grammar/sql/ddl/postgres/script_reader.h"

#include <fmt/core.h>

#include <functional>

#include "grammar/sql/ddl/postgres/definer.h"
#include "grammar/sql/ddl/postgres/ignorable.h"
#include "grammar/sql/ddl/postgres/older_syntax.h"
#include "grammar/sql/ddl/postgres/stand_in.h"
#include "grammar/sql/postgres/raw_tree.h"

namespace guard::sql::postgres {
namespace {

// Code in a string in code: each level is read once more.
constexpr int deepest_quoting = 16;

// Gives the text that was parsed.
std::string_view parse_any_version(std::string_view text, std::optional<RawTree>& tree, Arena& arena) {
  if (text.size() > limits::statement_bytes) {
    refuse(FaultKind::Unsupported, {}, fmt::format("it is larger than {} KiB", limits::statement_bytes >> 10));
  }
  if (text.find('\0') != std::string_view::npos) refuse(FaultKind::Syntax, {}, "it holds a NUL character");
  try {
    tree.emplace(text, arena);
  } catch (const Refusal&) {
    const std::string older = in_older_syntax(text);
    if (older == text) throw;
    text = arena.text(older);
    tree.emplace(text, arena);
  }
  return text;
}

std::optional<std::string_view> string_constant(std::string_view expression, Arena& arena) {
  Lexer lexer(expression);
  if (lexer.next().kind != TokenKind::String || lexer.next()) return std::nullopt;
  try {
    std::optional<RawTree> tree;
    parse_any_version(fmt::format("SELECT {}", expression), tree, arena);
    const Raw& output = tree->statements().at(0)["stmt"].fields()["targetList"].at(0).fields();
    return output["val"].as("A_Const")["sval"]["sval"].text();
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

// Whether a forgiven failure may leave in place what the change would take away. That happens where something depends
// on it, which a trigger or a constraint need not fear, and where another part of the statement fails.
bool may_stay(const ddl::Change& change, Forgiven forgiven, bool alone) {
  if (forgiven == Forgiven::None) return false;
  const bool any_may = !alone || forgiven == Forgiven::Named;
  const bool needed_may = any_may || forgiven == Forgiven::Others;
  if (const auto* drop = std::get_if<ddl::Drop>(&change.node)) {
    const ddl::ObjectKind kind = drop->object.kind;
    return kind == ddl::ObjectKind::Trigger || kind == ddl::ObjectKind::Rule ? any_may : needed_may;
  }
  const auto* alter = std::get_if<ddl::AlterTable>(&change.node);
  // A routine may do several things.
  if (alter == nullptr) return ddl::is_any_of<ddl::Invoke>(change) || (any_may && ddl::is_any_of<ddl::Rename>(change));
  return std::ranges::any_of(alter->parts, [&](const ddl::TablePart& part) {
    const bool column = std::holds_alternative<ddl::DropColumn>(part);
    const bool link =
        std::holds_alternative<ddl::DropConstraint>(part) || std::holds_alternative<ddl::DropParent>(part);
    return (column || link) && (alter->parts.size() > 1 || (column ? needed_may : any_may));
  });
}

}  // namespace

std::optional<Span> ScriptReader::span_of(std::string_view text) const {
  const std::less<> before;
  if (before(text.data(), script_.data()) || !before(text.data(), script_.data() + script_.size())) return std::nullopt;
  const auto begin = static_cast<uint32_t>(text.data() - script_.data());
  return Span{begin, static_cast<uint32_t>(begin + text.size())};
}

void ScriptReader::move_to(std::string_view statement, const ddl::Condition* condition) {
  span_ = span_of(statement).value_or(span_);
  condition_ = condition;
}

void ScriptReader::give_up(std::string_view reason, std::string_view text) {
  if (routine_) routine_->opaque = true;
  add(ddl::Unreadable{arena_.text(reason), text});
}

void ScriptReader::read(const Piece& piece) {
  switch (piece.kind) {
    case PieceKind::Statement:
      return read_statement(piece.text);
    case PieceKind::Generator:
      return read_dynamic(piece.text, piece.text);
    case PieceKind::Unclosed:
      return give_up("a quote or a comment never closes", piece.text);
    case PieceKind::Command:
      return give_up("a psql command inside a routine", piece.text);
  }
}

void ScriptReader::read_statements(std::string_view text) {
  Splitter splitter(text);
  while (const std::optional<Piece> piece = splitter.next()) {
    move_to(piece->text, condition_);
    read(*piece);
  }
}

void ScriptReader::read_statement(std::string_view text) {
  const bool ignorable = is_ignorable(text);
  if (ignorable && may_run_routines(text)) add(ddl::Write{text});
  if (ignorable && !routine_) return;
  const size_t kept = changes_.size();
  try {
    std::optional<RawTree> tree;
    const std::string_view parsed = parse_any_version(text, tree, arena_);
    Definer definer(*this, text, parsed);
    for (const Raw& statement : tree->statements()) {
      const Raw& node = statement["stmt"];
      if (!ignorable) definer.statement(node);
      if (!routine_) continue;
      const Query* query = definer.readable_query(node);
      if (query != nullptr) routine_->statements.push_back(query);
      routine_->opaque |= query == nullptr;
    }
  } catch (const Refusal& refusal) {
    changes_.resize(kept);
    if (routine_) routine_->opaque = true;
    if (!ignorable) give_up(refusal.fault.message, text);
  }
}

void ScriptReader::read_dynamic(std::string_view expression, std::string_view body) {
  if (routine_) routine_->opaque = true;
  const std::optional<std::string_view> constant = string_constant(expression, arena_);
  if (!constant) return add(ddl::Unreadable{"dynamic SQL", expression, true, body});
  run_block("sql", *constant);
}

// Keeps the arguments as a query, and the name for the catalog, which has the procedure's body.
void ScriptReader::read_call(std::string_view call) {
  const size_t kept = routine_->statements.size();
  read_statement(arena_.text(fmt::format("SELECT {}", call)));
  if (routine_->statements.size() == kept) return;
  const auto* select = std::get_if<Select>(&routine_->statements.back()->body);
  const bool alone = select != nullptr && select->outputs.size() == 1 && select->from.empty();
  const Call* procedure = alone ? std::get_if<Call>(&select->outputs[0].value->node) : nullptr;
  if (procedure == nullptr) return give_up("CALL names no procedure", call);
  std::vector<Output> arguments;
  for (const Expr* argument : procedure->arguments) arguments.push_back({argument});
  routine_->statements.back() = arena_.make(Query{.body = Select{arena_.list(arguments)}});
  routine_->procedures.push_back(procedure->name);
}

void ScriptReader::read_step(const Step& step, std::string_view body) {
  switch (step.kind) {
    case StepKind::Statement:
      if (!routine_) return read_statement(step.text);
      if (Lexer rest(step.text); rest.accept("call")) return read_call(step.text.substr(rest.offset()));
      if (const auto query = stand_in_for(step.text)) return read_statement(arena_.text(*query));
      return read_statement(step.text);
    case StepKind::Expressions:
      return read_statement(arena_.text(fmt::format("SELECT {}", step.text)));
    case StepKind::Dynamic:
      return read_dynamic(step.text, body);
    case StepKind::Lookup:
      return changes_.push_back({span_, step.lookup});
  }
}

Procedure ScriptReader::read_body(std::string_view language, std::string_view body) {
  Procedure procedure;
  if (depth_ > deepest_quoting) {
    give_up("blocks nest too deeply", body);
  } else if (language == "sql") {
    read_statements(body);
  } else if (language == "plpgsql") {
    try {
      procedure = read_plpgsql(body, arena_);
    } catch (const Refusal& refusal) {
      give_up(refusal.fault.message, body);
    }
  } else {
    give_up(fmt::format("code in the language {}", language), body);
  }
  const ddl::Condition* outer = condition_;
  for (const Step& step : procedure.steps) {
    move_to(step.text, ddl::both(outer, step.condition, arena_));
    const size_t first = changes_.size();
    read_step(step, body);
    const auto changes = std::span(changes_).subspan(first);
    for (ddl::Change& change : changes) {
      if (may_stay(change, step.forgiven, changes.size() == 1))
        change.condition = ddl::both(change.condition, &ddl::unknown_condition, arena_);
    }
  }
  return procedure;
}

ScriptReader ScriptReader::nested() const {
  ScriptReader inner(script_, arena_);
  inner.span_ = span_;
  inner.depth_ = depth_ + 1;
  return inner;
}

void ScriptReader::run_block(std::string_view language, std::string_view body) {
  ScriptReader inner = nested();
  inner.condition_ = condition_;
  inner.read_body(language, body);
  changes_.insert(changes_.end(), inner.changes_.begin(), inner.changes_.end());
}

ddl::Code ScriptReader::read_routine(std::string_view language, std::string_view body) const {
  // Their body is only the name of a symbol.
  if (language == "c" || language == "internal") return {.opaque = true, .text = body};
  ScriptReader inner = nested();
  const Routine& routine = inner.routine_.emplace(Routine{});
  const Procedure procedure = inner.read_body(language, body);
  return {.statements = arena_.list(routine.statements),
          .variables = arena_.list(procedure.variables),
          .assigned_columns = arena_.list(procedure.assigned_columns),
          .opaque = routine.opaque || procedure.loses_track_of_row,
          .effects = inner.changes_.empty() ? nullptr : arena_.make(ddl::Block{arena_.list(inner.changes_)}),
          .text = body,
          .procedures = arena_.list(routine.procedures)};
}

}  // namespace guard::sql::postgres
