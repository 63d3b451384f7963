#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace guard {

enum class Dialect : uint8_t { Postgres, Sqlite, Mysql, Mariadb };

inline constexpr std::array<std::string_view, 4> dialect_names = {"postgres", "sqlite", "mysql", "mariadb"};

constexpr std::string_view name_of(Dialect dialect) { return dialect_names.at(static_cast<size_t>(dialect)); }

constexpr std::optional<Dialect> dialect_named(std::string_view name) {
  for (size_t i = 0; i < dialect_names.size(); ++i) {
    if (dialect_names.at(i) == name) return static_cast<Dialect>(i);
  }
  return std::nullopt;
}

constexpr bool is_mysql_family(Dialect dialect) { return dialect == Dialect::Mysql || dialect == Dialect::Mariadb; }

}  // namespace guard
