// PostgreSQL's extensions, and the tables that they bring.

#include "grammar/sql/ddl/script.h"
#include "src/catalog/apply.h"

namespace guard::catalog {
namespace {

struct ExtensionTable {
  std::string_view extension;
  std::string_view definition;
};

// Only reference data. Views of the catalogs and of other sessions, and tables whose rows are run as jobs, stay
// unknown.
constexpr ExtensionTable extension_tables[] = {
    {"postgis",
     "CREATE TABLE IF NOT EXISTS spatial_ref_sys (srid integer PRIMARY KEY, auth_name varchar(256), auth_srid integer, "
     "srtext varchar(2048), proj4text varchar(2048))"},
    {"address_standardizer_data_us",
     "CREATE TABLE IF NOT EXISTS us_lex (id serial PRIMARY KEY, seq integer, word text, stdword text, token integer, "
     "is_custom boolean NOT NULL);"
     "CREATE TABLE IF NOT EXISTS us_gaz (id serial PRIMARY KEY, seq integer, word text, stdword text, token integer, "
     "is_custom boolean NOT NULL);"
     "CREATE TABLE IF NOT EXISTS us_rules (id serial PRIMARY KEY, rule text, is_custom boolean NOT NULL)"},
};

}  // namespace

void apply(const Session& session, const ddl::CreateExtension& create) {
  const std::string_view schema = create.schema ? create.schema.text : session.schema_for({});
  session.store.extensions.try_emplace(std::string(create.name.text), std::string(schema), session.where);
}

void add_extension_tables(const Session& session) {
  Store& store = session.store;
  for (const auto& [name, definition] : extension_tables) {
    const auto extension = store.extensions.find(name);
    if (extension == store.extensions.end()) continue;
    Session inner = session;
    inner.where = extension->second.location;
    inner.script = {inner.where.source, {inner.where.span.begin, inner.where.span.begin}};
    inner.search_path = {extension->second.value};
    inner.path_is_default = false;
    for (const ddl::Change& change : ddl::read_script(session.dialect(), definition, store.arena())) {
      store.tick();
      apply(inner, std::get<ddl::CreateTable>(change.node));
    }
  }
}

}  // namespace guard::catalog
