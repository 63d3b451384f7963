#include "src/catalog/ambiguity.h"

#include <fmt/core.h>

#include "src/base/overloaded.h"
#include "src/catalog/apply.h"

namespace guard::catalog {
namespace {

// A statement that creates or drops something works whether or not that is there, so it tells nothing of the path.
enum class Use : uint8_t { Needs, Creates, Drops };

struct UsedName {
  sql::Path name;
  Use use = Use::Needs;
  bool routine = false;
};

std::vector<UsedName> names_used_by(const ddl::Change& change) {
  std::vector<UsedName> names;
  const auto add_query = [&](const sql::Query* query) {
    const Mentions mentions = query != nullptr ? mentions_of(*query) : Mentions();
    for (const sql::TableRef* table : mentions.tables) names.push_back({table->name});
    for (const sql::Call* call : mentions.calls) names.push_back({call->name, Use::Needs, true});
  };
  const auto add_parts = [&](sql::List<ddl::TablePart> parts) {
    for (const ddl::TablePart& part : parts) {
      if (const auto* parent = std::get_if<ddl::AddParent>(&part)) names.push_back({parent->parent});
      if (const auto* like = std::get_if<ddl::Like>(&part)) names.push_back({like->table});
      if (const auto* key = std::get_if<ddl::AddForeignKey>(&part)) names.push_back({key->parent});
    }
  };
  const auto add_object = [&](const ddl::Object& object, Use use) {
    using enum ddl::ObjectKind;
    if (object.kind == Relation || object.kind == View) names.push_back({object.name, use});
    if (object.kind == Function || object.kind == Procedure) names.push_back({object.name, use, true});
    if (!object.table.empty()) names.push_back({object.table});
  };
  std::visit(Overloaded{
                 [&](const ddl::CreateTable& create) {
                   if (!create.temporary) names.push_back({create.name, Use::Creates});
                   add_parts(create.parts);
                   add_query(create.query);
                 },
                 [&](const ddl::AlterTable& alter) {
                   names.push_back({alter.name, alter.if_exists ? Use::Drops : Use::Needs});
                   add_parts(alter.parts);
                 },
                 [&](const ddl::CreateView& create) {
                   if (!create.temporary) names.push_back({create.name, Use::Creates});
                   add_query(create.query);
                 },
                 [&](const ddl::CreateFunction& create) {
                   names.push_back({create.name, Use::Creates, true});
                   if (create.bound_at_creation) std::ranges::for_each(create.code.statements, add_query);
                 },
                 [&](const ddl::CreateTrigger& create) {
                   names = {{create.table}, {create.function, Use::Needs, true}};
                   std::ranges::for_each(create.code.statements, add_query);
                 },
                 [&](const ddl::AlterFunction& alter) { names.push_back({alter.name, Use::Drops, true}); },
                 [&](const ddl::Drop& drop) { add_object(drop.object, Use::Drops); },
                 [&](const ddl::Rename& rename) { add_object(rename.object, Use::Needs); },
                 [](const auto&) {},  // no other change is bound to a relation or a routine by the path
             },
             change.node);
  return names;
}

// The schemas in which a new object could land, the likeliest first.
std::vector<std::string> homes(const Session& session) {
  std::vector<std::string> found;
  for (const SearchPath& path : session.store.default_paths.possible()) {
    session.store.spend(16 + found.size());
    const std::string_view home = session.home_on(path);
    if (std::ranges::count(found, home) == 0) found.emplace_back(home);
  }
  return found;
}

// The objects that the statement may or may not mean.
template <class T>
std::vector<T*> in_question(const Session& session, const Names<T>& names, const UsedName& used) {
  const QualifiedName name = qualified(used.name);
  std::vector<T*> found;
  const auto add_from = [&](std::string_view schema) {
    const size_t before = found.size();
    for (const auto* binding : names.of(name.name).in(schema).lasting_past(latest)) {
      if (session.store.same_name(binding->name, name.name)) found.push_back(binding->object);
    }
    return found.size() > before;
  };
  if (!name.schema.empty()) {
    if (used.use != Use::Needs && !add_from(name.schema)) return names.maybe_in(name.schema, name.name);
    return {};
  }
  if (!session.path_is_unsure()) return {};
  if (used.use == Use::Creates) {
    for (const std::string& home : other_homes(session, used.name)) add_from(home);
    return found;
  }
  const auto& paths = session.store.default_paths.possible();
  session.store.spend(4 * session.search_path.size());
  const bool on_likeliest = std::ranges::any_of(paths.front(), add_from);
  for (const SearchPath& path : std::span(paths).subspan(1)) std::ignore = std::ranges::any_of(path, add_from);
  const bool several = std::ranges::any_of(found, [&](const T* each) { return each->schema != found.front()->schema; });
  return several || (used.use == Use::Drops && !on_likeliest) ? found : std::vector<T*>();
}

}  // namespace

std::vector<std::string> other_homes(const Session& session, sql::Path name) {
  if (!session.path_is_unsure() || !qualified(name).schema.empty()) return {};
  std::vector<std::string> others = homes(session);
  std::erase(others, session.schema_for(name));
  return others;
}

std::optional<ddl::Change> doubt_if_ambiguous(const Session& session, const ddl::Change& change) {
  Store& store = session.store;
  if (store.default_paths.possible().empty()) return std::nullopt;
  std::string_view ambiguous;
  for (const UsedName& used : names_used_by(change)) {
    if (used.routine) {
      for (StoredFunction* routine : in_question(session, store.routine_names(), used)) {
        ambiguous = routine->name;
        routine->body.opaque |= used.use != Use::Needs;
      }
      continue;
    }
    for (StoredRelation* relation : in_question(session, store.relation_names(), used)) {
      ambiguous = relation->name;
      if (used.use != Use::Creates) continue;
      mark_columns_uncertain(session, *relation);
      if (relation->query) mark(relation->uncertain_reads, session.where);
    }
  }
  if (ambiguous.empty()) return std::nullopt;
  const std::string reason = fmt::format(
      "which `{}` it means depends on the search path that its connection started with; qualify the name, or SET "
      "search_path in the file",
      ambiguous);
  return ddl::Change{change.span, ddl::Unreadable{store.arena().text(reason), session.text_of(change.span)}};
}

}  // namespace guard::catalog
