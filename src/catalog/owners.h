#pragma once

#include <map>
#include <optional>
#include <string>

#include "src/catalog/stored.h"

namespace guard::catalog {

// The tables that have had a key, or a trigger, of each name, since a statement may give the name alone. Case is
// ignored, and a table may have lost it since.
class Owners {
 public:
  // Again whenever the table moves to another schema.
  void note(std::string_view name, StoredRelation& table) {
    if (!name.empty()) tables_.emplace(Place{ascii_lower(name), ascii_lower(table.schema), table.number}, &table);
  }

  // With no schema, in any. It stops at the first table for which `test` holds, and gives that.
  template <class Test>
  StoredRelation* find(std::string_view name, std::optional<std::string_view> schema, Test test) {
    const Place first{ascii_lower(name), ascii_lower(schema.value_or("")), 0};
    for (auto entry = tables_.lower_bound(first); entry != tables_.end();) {
      const auto& [place, table] = *entry;
      if (place.name != first.name || (schema && place.schema != first.schema)) break;
      const bool there = table->alive() && equal_ignoring_ascii_case(table->schema, place.schema);
      if (there && test(*table)) return table;
      entry = there ? std::next(entry) : tables_.erase(entry);
    }
    return nullptr;
  }

  // The files may have named no schema for a table, or may name none now.
  template <class Test>
  void search_from(std::string_view schema, std::string_view name, Test test) {
    if (!schema.empty()) find(name, schema, test);
    find(name, schema.empty() ? std::nullopt : std::optional(std::string_view()), test);
  }

 private:
  struct Place {
    std::string name;
    std::string schema;
    size_t table = 0;

    auto operator<=>(const Place&) const = default;
  };

  std::map<Place, StoredRelation*> tables_;
};

}  // namespace guard::catalog
