#include <fmt/core.h>

#include "src/audit/change_log.h"
#include "src/audit/statement_text.h"
#include "src/base/text.h"

namespace guard::audit {
namespace {

struct Use {
  std::string name;
  Operations operations{};
  std::vector<std::string> routes;
};

struct Table {
  Use use;
  std::map<std::string, Use> columns;  // under "" for any column
  std::vector<std::string> scopes;
  const flatbuffers::String* definition = nullptr;
};

void merge(Use& use, std::string name, Operations operations, const List<flatbuffers::String>* routes) {
  use.name = std::move(name);
  use.operations |= operations;
  use.routes = strings_of(routes);
}

// Without a schema, names are as written, so those that the engine takes for the same get one key.
std::map<std::string, Table> tables_of(const manifest::Tool* tool, Dialect dialect) {
  std::map<std::string, Table> tables;
  if (tool == nullptr) return tables;
  const auto column_key = [&](const flatbuffers::String* name) {
    return dialect == Dialect::Postgres ? name->str() : ascii_lower(view(name));
  };
  for (const manifest::ReachedTable* reached : *tool->tables()) {
    const std::string name = name_of(*reached);
    Table& table = tables[dialect == Dialect::Sqlite ? ascii_lower(name) : name];
    merge(table.use, name, reached->operations(), reached->routes());
    table.definition = reached->definition();
    for (const manifest::ReachedColumn* column : *reached->columns()) {
      merge(table.columns[column_key(column->name())], name + "." + name_of(*column), column->operations(),
            column->routes());
    }
    if (reached->scopes() == nullptr) continue;
    for (const manifest::Scope* scope : *reached->scopes()) table.scopes.push_back(column_key(scope->column()));
  }
  return tables;
}

// Absent lists are equal to each other.
template <class T, class Same>
bool same_lists(const List<T>* a, const List<T>* b, Same same) {
  if (a == nullptr || b == nullptr) return a == b;
  return std::equal(a->begin(), a->end(), b->begin(), b->end(), same);
}

// Whether tables_of() would give the same for both, routes aside. Most tools do not change, and are spared the work.
bool same_table(const manifest::ReachedTable* a, const manifest::ReachedTable* b) {
  const auto same_text = [](const flatbuffers::String* x, const flatbuffers::String* y) {
    return x == nullptr || y == nullptr ? x == y : view(x) == view(y);
  };
  const auto same_use = [&](const auto* x, const auto* y) {
    return same_text(x->name(), y->name()) && x->operations() == y->operations();
  };
  const auto same_scope = [&](const auto* x, const auto* y) { return same_text(x->column(), y->column()); };
  return same_use(a, b) && same_text(a->schema(), b->schema()) && same_text(a->definition(), b->definition()) &&
         same_lists(a->columns(), b->columns(), same_use) && same_lists(a->scopes(), b->scopes(), same_scope);
}

void report_excess(ChangeLog& log, Verdict verdict, std::string_view kind, const Use& use, Operations covered) {
  const std::string operations = joined(names_of(use.operations & ~covered));
  if (operations.empty()) return;
  if (verdict == Verdict::Narrowed) return log.add({verdict, kind, use.name, "loses " + operations});
  log.add({verdict, kind, use.name, fmt::format("gains {}{}", operations, use.routes.empty() ? "" : " through"),
           joined(use.routes)});
}

// Reports what `table` has and `other` lacks.
void report_excess(ChangeLog& log, Verdict verdict, const Table& table, const Table& other) {
  report_excess(log, verdict, "table", table.use, other.use.operations);
  if (verdict == Verdict::Narrowed && other.use.name.empty()) return;
  const auto operations_on = [&](const std::string& key) {
    const auto column = other.columns.find(key);
    return column == other.columns.end() ? Operations::NONE : column->second.operations;
  };
  for (const auto& [key, column] : table.columns) {
    report_excess(log, verdict, "column", column, operations_on(key) | operations_on(""));
  }
}

void compare_definitions(ChangeLog& log, Dialect dialect, std::string_view kind, std::string_view name,
                         const flatbuffers::String* before, const flatbuffers::String* after) {
  if (before == nullptr || after == nullptr || view(before) == view(after)) return;
  const Tokens old_tokens = canonical_tokens(dialect, view(before));
  const Tokens new_tokens = canonical_tokens(dialect, view(after));
  if (old_tokens == new_tokens) return;
  const bool more_rows = kind == "view" && may_show_more_rows(old_tokens, new_tokens);
  log.add({more_rows ? Verdict::Widened : Verdict::Review, kind, std::string(name),
           more_rows ? "redefined, and may show more rows" : "redefined", "", ChangedSql{before->str(), after->str()}});
}

void report_unmasked(ChangeLog& log, Dialect dialect, const Table& before, const Table& after) {
  if (before.definition == nullptr || after.definition == nullptr) return;
  if (view(before.definition) == view(after.definition)) return;
  const auto unmasked = unmasked_columns(canonical_tokens(dialect, view(before.definition)),
                                         canonical_tokens(dialect, view(after.definition)));
  for (const auto& [key, column] : after.columns) {
    if (std::ranges::find(unmasked, ascii_lower(key)) == unmasked.end()) continue;
    log.add({Verdict::Widened, "column", column.name, "was computed, and now gives a column as it is"});
  }
}

// A column that a tool only filtered or sorted by, and now returns. The reach calls both a read.
void report_returned(ChangeLog& log, const manifest::Tool& before, const manifest::Tool& after) {
  const auto same_name = [](const auto* a, const auto* b) { return view(a->name()) == view(b->name()); };
  if (!before.returns_rows() || !before.result_complete() || same_lists(before.result(), after.result(), same_name))
    return;
  const auto holds = [](const auto* columns, std::string_view name) {
    return std::any_of(columns->begin(), columns->end(),
                       [&](const auto* column) { return equal_ignoring_ascii_case(view(column->name()), name); });
  };
  const auto was_read = [&](std::string_view name) {
    return !name.empty() && std::any_of(before.tables()->begin(), before.tables()->end(),
                                        [&](const auto* table) { return holds(table->columns(), name); });
  };
  std::vector<std::string_view> gained;
  for (const manifest::ResultColumn* column : *after.result()) {
    const std::string_view name = view(column->name());
    if (!holds(before.result(), name) && was_read(name)) gained.push_back(name);
  }
  // Each alias that is gone may have stood for one of them.
  const auto lost_aliases = std::count_if(before.result()->begin(), before.result()->end(), [&](const auto* column) {
    return !holds(after.result(), view(column->name())) && !was_read(view(column->name()));
  });
  if (after.result()->size() <= before.result()->size() && std::ssize(gained) <= lost_aliases) return;
  for (const std::string_view name : gained)
    log.add({Verdict::Widened, "column", std::string(name), "now in the result"});
}

void compare_kept_table(ChangeLog& log, Dialect dialect, const Table& before, const Table& after) {
  const std::string prefix = after.use.name + ".";
  for (const std::string& column : missing_from(after.scopes, before.scopes)) {
    log.add({Verdict::Widened, "scope", prefix + column, "no longer proven"});
  }
  for (const std::string& column : missing_from(before.scopes, after.scopes)) {
    log.add({Verdict::Narrowed, "scope", prefix + column, "now proven"});
  }
  compare_definitions(log, dialect, "view", after.use.name, before.definition, after.definition);
  report_unmasked(log, dialect, before, after);
}

void compare_table(ChangeLog& log, Dialect dialect, const Table* before, const Table* after) {
  const Table none;
  if (after != nullptr) report_excess(log, Verdict::Widened, *after, before != nullptr ? *before : none);
  if (before != nullptr) report_excess(log, Verdict::Narrowed, *before, after != nullptr ? *after : none);
  if (before != nullptr && after != nullptr) compare_kept_table(log, dialect, *before, *after);
}

using Routines = std::map<std::string, const manifest::Routine*>;

Routines routines_of(const List<manifest::Routine>* list, Dialect dialect) {
  Routines routines;
  if (list == nullptr) return routines;
  for (const manifest::Routine* routine : *list) {
    routines.emplace(dialect == Dialect::Postgres ? routine->name()->str() : ascii_lower(view(routine->name())),
                     routine);
  }
  return routines;
}

void compare_routine(ChangeLog& log, Dialect dialect, std::string_view kind, const manifest::Routine* before,
                     const manifest::Routine* after) {
  const std::string name = (after == nullptr ? before : after)->name()->str();
  if (after == nullptr) return log.add({Verdict::Narrowed, kind, name, "no longer runs"});
  if (before == nullptr || (before->builtin() && !after->builtin())) {
    // A harmless built-in reaches nothing but its arguments.
    return log.add({after->builtin() ? Verdict::Review : Verdict::Widened, kind, name,
                    after->trusted() ? "now runs, on trust" : "now runs"});
  }
  log.compare_guard(kind, name, !before->trusted(), !after->trusted(), "now runs on trust", "now analysed");
  compare_definitions(log, dialect, kind, name, before->definition(), after->definition());
}

}  // namespace

void compare_reach(ChangeLog& log, Dialect dialect, const manifest::Tool* before, const manifest::Tool& after) {
  if (before == nullptr || !same_lists(before->tables(), after.tables(), same_table)) {
    for_each_pair(
        tables_of(before, dialect), tables_of(&after, dialect),
        [&](const std::string& /*key*/, const Table* was, const Table* is) { compare_table(log, dialect, was, is); });
  }
  if (before != nullptr) report_returned(log, *before, after);

  const auto compare_routines = [&](std::string_view kind, auto list_of) {
    for_each_pair(routines_of(before ? (before->*list_of)() : nullptr, dialect),
                  routines_of((after.*list_of)(), dialect),
                  [&](const std::string& /*key*/, const auto* old_one, const auto* new_one) {
                    if (before == nullptr && (*new_one)->builtin()) return;
                    compare_routine(log, dialect, kind, old_one ? *old_one : nullptr, new_one ? *new_one : nullptr);
                  });
  };
  compare_routines("function", &manifest::Tool::functions);
  compare_routines("trigger", &manifest::Tool::triggers);
}

}  // namespace guard::audit
