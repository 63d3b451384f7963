#include "grammar/sql/ddl/postgres/ignorable.h"

#include "grammar/sql/postgres/lexer.h"

namespace guard::sql::postgres {
namespace {

bool is_untracked_object(const Lexeme& verb, Lexer& rest) {
  if (rest.accept("or")) rest.next();
  const Lexeme object = rest.next();
  if (object.is("index")) return verb.is("create");
  if (object.is("operator")) return !verb.is("create") || rest.next().is_any({"class", "family"});
  if (object.is("foreign")) return rest.accept("data");
  if (object.is("event")) return !verb.is("create");
  if (verb.is("alter") && object.is_any({"database", "role", "user"})) {
    rest.take_until({"search_path"});
    return !rest.next();
  }
  if (object.is("cast")) return verb.is("drop");
  // Some are the first word of several: ACCESS METHOD, DEFAULT PRIVILEGES, TEXT SEARCH.
  return object.is_any({"access",       "collation", "conversion", "database",    "default",   "group",   "language",
                        "large",        "policy",    "procedural", "publication", "role",      "server",  "statistics",
                        "subscription", "system",    "tablespace", "text",        "transform", "trusted", "user"});
}

}  // namespace

bool is_ignorable(std::string_view statement) {
  Lexer rest(statement);
  const Lexeme verb = rest.next();
  if (verb.is_any({"create", "alter", "drop"})) return is_untracked_object(verb, rest);
  return verb.is_any({"analyse",  "analyze", "checkpoint", "close",     "cluster",  "comment", "copy",     "deallocate",
                      "declare",  "delete",  "discard",    "execute",   "fetch",    "grant",   "insert",   "listen",
                      "load",     "lock",    "merge",      "move",      "notify",   "prepare", "reassign", "refresh",
                      "reindex",  "release", "revoke",     "savepoint", "security", "show",    "table",    "truncate",
                      "unlisten", "update",  "vacuum",     "values"});
}

bool may_run_routines(std::string_view statement) {
  return Lexer(statement).next().is_any(
      {"insert", "update", "delete", "merge", "copy", "truncate", "refresh", "prepare", "values"});
}

}  // namespace guard::sql::postgres
