#include "src/drivers/mysql/rollback.h"

#include <fmt/core.h>

#include <algorithm>

#include "src/drivers/hex.h"

namespace guard::mysql_driver {
namespace {

// The same under any sql_mode.
std::string literal_of(const flatbuffers::String* text) {
  return fmt::format("_utf8mb4 X'{}'", hex_of(manifest::view(text)));
}

std::string has_transactions_sql(const manifest::ReachedTable& table) {
  return fmt::format(
      "SELECT MIN(TRANSACTIONS = 'YES') FROM information_schema.TABLES JOIN information_schema.ENGINES USING (ENGINE) "
      "WHERE TABLE_SCHEMA = {} AND TABLE_NAME = {}",
      table.schema()->size() == 0 ? "DATABASE()" : literal_of(table.schema()), literal_of(table.name()));
}

// Without a schema, any table may have a trigger.
bool knows_every_write(const manifest::Manifest& manifest, const manifest::Tool& tool) {
  const auto all_analysed = [](const auto* routines) {
    return std::none_of(routines->begin(), routines->end(), [](const auto* routine) { return routine->trusted(); });
  };
  return manifest.checked_against_schema() && all_analysed(tool.functions()) && all_analysed(tool.triggers());
}

}  // namespace

bool can_roll_back(const Session& session, const manifest::Manifest& manifest, const manifest::Tool& tool) {
  if (!knows_every_write(manifest, tool)) return false;
  std::vector<std::string> queries;
  for (const manifest::ReachedTable* table : *tool.tables()) {
    if (!table->view() && manifest::has_write(table->operations())) queries.push_back(has_transactions_sql(*table));
  }
  return session.confirms(queries);
}

}  // namespace guard::mysql_driver
