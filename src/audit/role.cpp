#include "src/audit/role.h"

#include <fmt/core.h>

#include "src/audit/words.h"
#include "src/base/counted.h"
#include "src/base/text.h"
#include "src/manifest/sql_names.h"
#include "src/report/printable.h"

namespace guard::audit {
namespace {

using manifest::ObjectKind;
using manifest::quoted_name;

// Why the engine would refuse this name, shorten it or take it for something else; or nothing.
std::string name_fault(Dialect dialect, const Grantee& grantee) {
  const std::string& name = grantee.name;
  if (grantee.host && dialect == Dialect::Postgres) return "--host is for MySQL and MariaDB accounts";
  if (name.empty() || trim(name) != name || report::printable(name) != name) {
    return "the role's name must be printable, not empty, and without spaces around it";
  }
  if (equal_ignoring_ascii_case(name, "public") || equal_ignoring_ascii_case(name, "none") ||
      (dialect == Dialect::Postgres && name.starts_with("pg_"))) {
    return fmt::format("the role name `{}` is reserved", name);
  }
  const size_t longest = dialect == Dialect::Postgres ? 63 : dialect == Dialect::Mysql ? 32 : 128;
  if (name.size() > longest) return fmt::format("the role's name may have at most {} bytes", longest);
  return {};
}

// Means the same under either setting of standard_conforming_strings or NO_BACKSLASH_ESCAPES.
std::string string_literal(Dialect dialect, std::string_view text) {
  const bool has_backslash = text.find('\\') != std::string_view::npos;
  const bool as_hex = has_backslash && dialect != Dialect::Postgres;
  std::string literal = as_hex ? "X'" : has_backslash ? "E'" : "'";
  for (const char c : text) {
    if (as_hex) {
      literal += fmt::format("{:02x}", static_cast<unsigned char>(c));
    } else {
      literal.append(c == '\'' || c == '\\' ? 2 : 1, c);
    }
  }
  return literal + "'";
}

std::string do_block(const std::string& body) {
  std::string tag = "$role$";
  while (body.find(tag) != std::string::npos) tag.insert(1, "_");
  return fmt::format("DO {0}\n{1}\n{0};\n", tag, body);
}

std::string create_role(Dialect dialect, const Grantee& grantee) {
  const std::string role = quoted_name(dialect, grantee.name);
  const std::string literal = string_literal(dialect, grantee.name);
  if (dialect == Dialect::Postgres) {
    return do_block(fmt::format(
        "BEGIN\n"
        "  IF NOT EXISTS (SELECT FROM pg_catalog.pg_roles WHERE rolname = {0}) THEN\n"
        "    CREATE ROLE {1};\n"
        "  END IF;\n"
        "  EXECUTE pg_catalog.format('GRANT CONNECT ON DATABASE %I TO %I', pg_catalog.current_database(), {0}::text);\n"
        "END",
        literal, role));
  }
  if (grantee.host) return {};
  const std::string create = "CREATE ROLE IF NOT EXISTS " + role;
  if (dialect == Dialect::Mysql) return create + ";\n";
  // MariaDB alone keeps roles apart from accounts, and a new role would take the grants meant for an account.
  return fmt::format(
      "SET @is_account = EXISTS (SELECT 1 FROM mysql.user WHERE user = {} AND host = '%');\n"
      "EXECUTE IMMEDIATE IF(@is_account, 'DO 0', {});\n",
      literal, string_literal(dialect, create));
}

// PostgreSQL names a function by its argument types too, so ask it for each overload.
std::string grant_overloads(const manifest::Privilege& privilege, const Grantee& grantee) {
  const auto literal = [](std::string_view text) { return string_literal(Dialect::Postgres, text); };
  return do_block(
      fmt::format("DECLARE overload regprocedure;\n"
                  "BEGIN\n"
                  "  FOR overload IN SELECT p.oid FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_namespace n ON n.oid = "
                  "p.pronamespace\n"
                  "      WHERE n.nspname = {} AND p.proname = {} LOOP\n"
                  "    EXECUTE pg_catalog.format('GRANT EXECUTE ON ROUTINE %s TO %I', overload, {}::text);\n"
                  "  END LOOP;\n"
                  "END",
                  literal(view(privilege.schema())), literal(view(privilege.name())), literal(grantee.name)));
}

std::string quoted_grantee(Dialect dialect, const Grantee& grantee) {
  return quoted_name(dialect, grantee.name) + (grantee.host ? "@" + quoted_name(dialect, *grantee.host) : "");
}

std::string grant(Dialect dialect, const manifest::Privilege& privilege, const Grantee& grantee) {
  const bool postgres = dialect == Dialect::Postgres;
  std::string object = quoted_name(dialect, view(privilege.schema()), view(privilege.name()));
  switch (privilege.kind()) {
    case ObjectKind::Schema:
      object = "SCHEMA " + quoted_name(dialect, view(privilege.schema()));
      break;
    case ObjectKind::Table:
      object.insert(0, "TABLE ");
      break;
    case ObjectKind::Sequence:
      object.insert(0, postgres ? "SEQUENCE " : "TABLE ");
      break;
    case ObjectKind::Function:
      if (postgres) return grant_overloads(privilege, grantee);
      object.insert(0, "FUNCTION ");
      break;
  }
  std::vector<std::string> columns = strings_of(privilege.columns());
  for (std::string& column : columns) column = quoted_name(dialect, column);
  return fmt::format("GRANT {}{} ON {} TO {};\n", manifest::keyword_of(privilege.action()),
                     privilege.columns() == nullptr ? "" : " (" + joined(columns) + ")", object,
                     quoted_grantee(dialect, grantee));
}

std::string comment(std::string_view text) { return "-- " + report::printable(text) + "\n"; }

}  // namespace

tl::expected<RoleScript, std::vector<std::string>> role_script(const manifest::Manifest& manifest,
                                                               const Grantee& grantee) {
  const auto refuse = [](std::string reason) { return tl::make_unexpected(std::vector{std::move(reason)}); };
  const Dialect dialect = manifest::dialect_of(manifest.engine());
  if (manifest.tools()->size() == 0) return refuse("there is no SQL tool to make a role for");
  if (dialect == Dialect::Sqlite) return refuse("SQLite has no roles: limit access with the file's permissions");
  if (std::string fault = name_fault(dialect, grantee); !fault.empty()) return refuse(std::move(fault));
  if (std::vector<std::string> gaps = strings_of(manifest.privilege_gaps()); !gaps.empty()) {
    gaps.emplace_back(manifest.checked_against_schema()
                          ? "the schema does not settle these, so no exact role can be made"
                          : "an exact role for these tools needs a schema: pass --schema with the guardfile");
    return tl::make_unexpected(std::move(gaps));
  }

  RoleScript script{.warnings = strings_of(manifest.privilege_doubts())};
  if (!manifest.checked_against_schema()) {
    script.warnings.emplace_back("without a schema, what sequences, views and triggers need is left out");
  }
  std::string body = create_role(dialect, grantee);
  for (const manifest::Privilege* privilege : *manifest.privileges()) body += grant(dialect, *privilege, grantee);
  if (manifest.privileges()->size() == 0 && dialect != Dialect::Postgres) {
    body += comment("Connecting to a database takes some privilege there. This one does nothing without SELECT.");
    body += fmt::format("GRANT LOCK TABLES ON * TO {};\n", quoted_grantee(dialect, grantee));
  }

  script.sql = comment(fmt::format("The least privileges for {} of {}.", counted(manifest.tools()->size(), "tool"),
                                   view(manifest.name()))) +
               comment("Run this as an administrator, connected to the tools' database. Running it again is harmless.");
  for (const std::string& warning : script.warnings) script.sql += comment("Warning: " + warning);
  if (!is_ascii(body)) script.sql += dialect == Dialect::Postgres ? "SET NAMES 'UTF8';\n" : "SET NAMES utf8mb4;\n";
  script.sql += body;
  return script;
}

}  // namespace guard::audit
