// print_catalog [--types] DIALECT PATH...: what the catalog holds after loading the paths, as text for tests to
// compare.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "src/base/parallel.h"
#include "src/catalog/load.h"
#include "src/resolve/resolve.h"

namespace guard::catalog {
namespace {

template <class Items, class Show>
std::string joined(const Items& items, std::string_view separator, Show show) {
  std::string text;
  for (const auto& item : items) text.append(text.empty() ? "" : separator).append(show(item));
  return text;
}

std::string names(const std::vector<const Column*>& columns) {
  return joined(columns, ",", [](const Column* column) { return column->name; });
}

std::string_view flag(bool set, std::string_view text) { return set ? text : ""; }

std::string action(std::string_view event, KeyAction action) {
  constexpr std::array<std::string_view, 4> words{"", "cascade", "set-null", "set-default"};
  return action == KeyAction::None ? "" : fmt::format(" {}:{}", event, words.at(static_cast<size_t>(action)));
}

class Printer {
 public:
  Printer(const Catalog& catalog, bool types) : catalog_(catalog), types_(types) {}

  void print() const {
    if (catalog_.search_path().size() > 1)
      fmt::print("path {}\n", joined(catalog_.search_path(), ",", std::identity()));
    auto relations = catalog_.relations();
    std::ranges::sort(relations, {}, [&](const Relation* relation) { return name(*relation); });
    for (const Relation* relation : relations) print(*relation);
    for (const Function* function : catalog_.functions()) {
      fmt::print("function {}/{}{}{}\n", name(*function), function->required_arguments, type(function->returns),
                 body(function->body));
    }
  }

 private:
  template <class Named>
  std::string name(const Named& object) const {
    return object.schema == catalog_.default_schema() ? object.name : object.schema + "." + object.name;
  }

  std::string type(ValueType type) const {
    return types_ ? fmt::format(" {}{}", name_of(type.kind), flag(type.array, "[]")) : "";
  }

  std::string column(const Column& column) const {
    std::string text = column.name + type(column.type);
    if (types_) text.append(flag(column.not_null, " not-null")).append(flag(column.auto_increment, " auto"));
    if (types_ && column.sequence != nullptr) text.append(" from ").append(column.sequence->name);
    return text.append(flag(column.hidden, " hidden")).append(flag(column.generated != nullptr, " generated"));
  }

  static std::string body(const Body& body) {
    const std::string assigned = joined(body.assigned_columns, ",", std::identity());
    return fmt::format(" statements:{}{}{}{}", body.statements.size(), flag(!assigned.empty(), " sets:"), assigned,
                       flag(body.opaque, " opaque"));
  }

  // The columns of tables that `output` reaches.
  void print_reads(const Relation& relation, const std::string& output) const {
    const PolicySet no_policy;
    const std::string_view quote = is_mysql_family(catalog_.dialect()) ? "`" : "\"";
    const std::string schema = relation.schema.empty() ? "" : fmt::format("{0}{1}{0}.", quote, relation.schema);
    const Reach reach =
        resolve::reach_of(fmt::format("SELECT {0}{1}{0} FROM {2}{0}{3}{0}", quote, output, schema, relation.name),
                          {catalog_.dialect(), &catalog_, &no_policy});
    std::set<std::string> reads;
    for (const ColumnUse& use : reach.columns) {
      const TableUse& table = reach.tables[use.table];
      if (!table.view && use.origin.route != direct) reads.insert(name(table.table) + "." + use.column);
    }
    if (!reach.problems.empty()) reads = {"refused"};
    if (!reads.empty()) fmt::print("  {} <- {}\n", output, joined(reads, " ", std::identity()));
  }

  void print(const Relation& relation) const {
    constexpr std::array<std::string_view, 4> kinds{"table", "view", "materialized-view", "sequence"};
    fmt::print("{} {}({}){}{}{}\n", kinds.at(static_cast<size_t>(relation.kind)), name(relation),
               joined(relation.columns, ", ", [&](const Column* each) { return column(*each); }),
               flag(static_cast<bool>(relation.uncertain_columns), " ?columns"),
               flag(static_cast<bool>(relation.uncertain_reads), " ?reads"),
               flag(static_cast<bool>(relation.uncertain_writes), " ?writes"));
    for (const Column* each : relation.columns) {
      if (relation.query || each->generated) print_reads(relation, each->name);
    }
    for (const Relation* parent : relation.parents) {
      fmt::print("  {} {}\n", relation.is_partition ? "partition-of" : "inherits", name(*parent));
    }
    if (relation.content != nullptr)
      fmt::print("  {} {}\n", relation.shadow ? "stores" : "shows", name(*relation.content));
    for (const Key& key : relation.keys) {
      fmt::print("  {}({}){}{}\n", key.primary ? "primary" : "unique", names(key.columns),
                 flag(key.partial, " partial"), flag(key.replaces, " replaces"));
    }
    for (const ForeignKey& key : relation.referenced_by) {
      fmt::print("  referenced({}) {}({}){}{}\n", names(key.parent_columns), name(*key.child), names(key.child_columns),
                 action("delete", key.on_delete), action("update", key.on_update));
    }
    for (const Trigger& trigger : relation.triggers) {
      fmt::print("  trigger {}{}{}{}{}{}{}\n", trigger.name, flag(trigger.on_insert, " insert"),
                 flag(trigger.on_delete, " delete"), flag(trigger.on_update, " update"),
                 flag(!trigger.update_columns.empty(), ":"), names(trigger.update_columns), body(trigger.body));
    }
  }

  const Catalog& catalog_;
  bool types_;
};

int run(std::span<char*> arguments) {
  const bool types = std::string_view(arguments[0]) == "--types";
  arguments = arguments.subspan(types ? 1 : 0);
  std::vector<Located<std::string>> paths;
  for (const char* path : arguments.subspan(1)) paths.push_back({path});
  Files files;
  Diagnostics warnings;
  const auto catalog = load(*dialect_named(arguments[0]), paths, files, resolve::describe_query, warnings);
  if (!catalog) {
    fmt::print("error: {}\n", catalog.error().value);
    return 0;
  }
  for (const Diagnostic& warning : warnings) {
    const Source& source = *warning.location.source;
    fmt::print("{}:{}: {}\n", source.path(), source.line_of(warning.location.span.begin) + 1, warning.rule);
    fmt::print(stderr, "{}: {}\n", warning.message, warning.location.text());
  }
  Printer(**catalog, types).print();
  if ((*catalog)->may_have_created("anything")) fmt::print("maybe any other\n");
  return 0;
}

}  // namespace
}  // namespace guard::catalog

int main(int argc, char** argv) {
  int status = 2;
  if (argc > 2) guard::run_on_deep_stack([&] { status = guard::catalog::run({argv + 1, argv + argc}); });
  return status;
}
