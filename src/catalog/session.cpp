#include "src/catalog/session.h"

#include "src/catalog/ambiguity.h"

namespace guard::catalog {

Viewpoint Session::here() const {
  store.spend(search_path.size() * sizeof(std::string) / 4);
  return {store.now(), search_path};
}

Viewpoint Session::remember_here() const {
  store.remember_now();
  return here();
}

std::string_view Session::text_of(Span span) const {
  return script.text().substr(std::min(span.begin, script.span.size()), span.size());
}

Location Session::locate(Span span) const {
  const std::string_view text = text_of(span);
  constexpr size_t longest = 1000;
  const std::string_view line = text.substr(0, text.substr(0, longest).find('\n'));
  const size_t length = std::min(line.size(), line.substr(0, longest).find('\r'));
  const uint32_t begin = script.span.begin + std::min(span.begin, script.span.size());
  return {script.source, {begin, begin + static_cast<uint32_t>(length)}};
}

StoredRelation* Session::find(sql::Path name) const {
  const QualifiedName parts = qualified(name);
  if (StoredRelation* relation = find_exactly(name)) return relation;
  return parts.schema.empty() && path_is_default ? store.only_relation_named(parts.name) : nullptr;
}

StoredRelation* Session::occupant(std::string_view schema, std::string_view name, ddl::IfExists if_exists) const {
  if (StoredRelation* present = store.relation_in(schema, name)) return present;
  if (!is_mysql_family(dialect()) || if_exists == ddl::IfExists::Fail || schema == store.temporary_schema())
    return nullptr;
  // Some files may name the database and others not.
  return schema.empty() ? store.only_relation_named(name) : store.relation_in("", name);
}

std::string_view Session::schema_for(sql::Path name, bool temporary) const {
  const std::string_view written = qualified(name).schema;
  if (temporary || store.same_name(written, store.temporary_schema())) return store.temporary_schema();
  if (store.same_name(written, store.default_schema()) && !written.empty()) return store.default_schema();
  if (!written.empty()) return written;
  if (is_mysql_family(dialect())) {
    store.name_default_schema(search_path.front());
    return search_path.front();
  }
  return home_on(search_path);
}

std::string_view Session::home_on(const SearchPath& path) const {
  std::string_view first_named;
  for (const std::string& schema : path) {
    if (schema.empty() || schema == "$user" || schema == "pg_catalog" || schema == store.temporary_schema()) continue;
    if (store.schemas.contains(schema)) return schema;
    if (first_named.empty()) first_named = schema;
  }
  return first_named.empty() ? store.default_schema() : first_named;
}

StoredRelation& Session::add_relation(RelationKind kind, sql::Path name, bool temporary) const {
  StoredRelation& relation = store.add_relation(kind, schema_for(name, temporary), qualified(name).name, where);
  relation.maybe_absent = !surely_runs(relation.name);
  if (!temporary) relation.other_schemas = other_homes(*this, name);
  return relation;
}

void Session::warn_unreadable(std::string message) const {
  diagnostics.push_back({.severity = Severity::Warning,
                         .rule = "unreadable-schema",
                         .message = std::move(message),
                         .location = where,
                         .help = "what it may have changed is treated as uncertain; a schema dump has no such gaps"});
}

void Session::warn_conflict(std::string message, Location earlier) const {
  diagnostics.push_back(
      {.severity = Severity::Warning, .rule = "schema-conflict", .message = std::move(message), .location = where});
  if (earlier) diagnostics.back().related.push_back({"created here", earlier});
}

}  // namespace guard::catalog
