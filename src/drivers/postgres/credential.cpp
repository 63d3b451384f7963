#include "src/drivers/postgres/credential.h"

#include <fmt/core.h>

#include "src/base/scalar_text.h"

namespace guard::postgres_driver {
namespace {

// Membership counts without inheritance too, since SET ROLE is all it takes.
constexpr const char* dangers_sql = R"(
SELECT rolname, rolname = session_user, rolsuper FROM pg_catalog.pg_roles
WHERE pg_has_role(session_user, oid, 'MEMBER')
  AND (rolsuper OR rolname IN ('pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program'))
ORDER BY 2 DESC, 1)";

// Action, kind (as in manifest::ObjectKind), schema, name and column. What every role may do by default is left out.
constexpr const char* privileges_sql = R"(
WITH space AS (SELECT oid, nspname, nspacl FROM pg_catalog.pg_namespace WHERE nspname !~ '^(pg_|information_schema$)'),
relation AS (SELECT c.oid, nspname, relname, relkind FROM pg_catalog.pg_class c JOIN space s ON s.oid = relnamespace),
plain AS (SELECT * FROM relation WHERE relkind IN ('r', 'p', 'v', 'm', 'f'))
SELECT action, NULL::int, ''::name, ''::name, ''::name FROM pg_catalog.pg_roles,
  LATERAL (VALUES ('CREATEDB', rolcreatedb), ('CREATEROLE', rolcreaterole), ('REPLICATION', rolreplication),
                  ('BYPASSRLS', rolbypassrls), ('CREATE', has_database_privilege(current_database(), 'CREATE')))
  AS attribute(action, held) WHERE rolname = current_user AND held
UNION ALL
SELECT 'membership of ' || rolname, NULL, '', '', '' FROM pg_catalog.pg_roles
WHERE pg_has_role(oid, 'MEMBER') AND rolname <> current_user AND (rolname ~ '^pg_' OR NOT pg_has_role(oid, 'USAGE'))
UNION ALL
SELECT action, 0, nspname, '', '' FROM space, unnest(ARRAY['USAGE', 'CREATE']) action
WHERE has_schema_privilege(oid, action) AND (nspname, action) <> ('public', 'USAGE')
UNION ALL
SELECT action, 1, nspname, relname, ''
FROM plain, unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE', 'TRUNCATE', 'REFERENCES', 'TRIGGER']) action
WHERE has_table_privilege(oid, action)
UNION ALL
SELECT action, 1, nspname, relname, attname
FROM plain JOIN pg_catalog.pg_attribute ON attrelid = plain.oid AND attacl IS NOT NULL AND NOT attisdropped,
     unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'REFERENCES']) action
WHERE has_column_privilege(plain.oid, attnum, action) AND NOT has_table_privilege(plain.oid, action)
UNION ALL
SELECT action, 2, nspname, relname, '' FROM relation, unnest(ARRAY['USAGE', 'SELECT', 'UPDATE']) action
WHERE CASE WHEN relkind = 'S' THEN has_sequence_privilege(oid, action) END
UNION ALL
SELECT 'EXECUTE', 3, nspname, proname, '' FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_namespace s ON s.oid = pronamespace
WHERE has_function_privilege(p.oid, 'EXECUTE') AND NOT has_function_privilege('public', p.oid, 'EXECUTE'))";

static_assert(manifest::ObjectKind::Schema == manifest::ObjectKind{0} &&
              manifest::ObjectKind::Table == manifest::ObjectKind{1} &&
              manifest::ObjectKind::Sequence == manifest::ObjectKind{2} &&
              manifest::ObjectKind::Function == manifest::ObjectKind{3});

}  // namespace

Fallible<Credential> read_credential(Session& session) {
  const auto dangers = session.query({dangers_sql});
  if (!dangers) return tl::unexpected(dangers.error());
  Credential credential;
  for (int row = 0; row < PQntuples(dangers->get()); ++row) {
    // A superuser holds everything, so a list would say nothing more.
    if (cell(dangers->get(), row, 1) == "t") return Credential{{"is a superuser"}};
    credential.dangers.push_back(fmt::format("is in {}{}", cell(dangers->get(), row, 0),
                                             cell(dangers->get(), row, 2) == "t" ? ", a superuser" : ""));
  }
  const auto held = session.query({privileges_sql});
  if (!held) return tl::unexpected(held.error());
  for (int row = 0; row < PQntuples(held->get()); ++row) {
    const auto text = [&](int column) { return std::string(cell(held->get(), row, column)); };
    const auto kind = parse_number<uint8_t>(text(1));
    credential.privileges.push_back(
        {text(0), kind ? std::optional(manifest::ObjectKind{*kind}) : std::nullopt, text(2), text(3), text(4)});
  }
  return credential;
}

}  // namespace guard::postgres_driver
