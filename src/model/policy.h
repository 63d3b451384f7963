#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "src/base/source.h"

namespace guard {

// From the strictest.
enum class Access : uint8_t { None, Read, Write };

// Parts of names in a policy have been through fold_name(), and may hold `*`. An empty schema covers every schema.
struct TablePattern {
  std::string schema;
  std::string table;
};

struct TableEntry {
  TablePattern pattern;
  Access access = Access::None;
  Location location;
};

struct ColumnEntry {
  TablePattern pattern;
  std::string column;
  Location location;
};

struct ScopeEntry {
  ColumnEntry column;
  std::string param;  // as written
};

// An `allow-function` or `allow-trigger` name, with its schema if it has one: "st_*", "audit.stamp".
using NameEntry = Located<std::string>;

enum class Redaction : uint8_t { Email, Card, Ssn, Phone };

struct PolicyLimits {
  template <class T>
  using Stated = std::optional<Located<T>>;

  Stated<uint32_t> max_rows;
  Stated<uint32_t> max_writes;
  Stated<uint64_t> max_bytes;
  Stated<std::chrono::milliseconds> statement_timeout;
  Stated<std::chrono::milliseconds> idempotency_window;
  Stated<uint32_t> max_concurrent;
  Stated<uint32_t> pool_max;
  Stated<std::chrono::milliseconds> pool_idle_timeout;
};

// One `policy` node.
struct Policy {
  Location location;
  std::optional<Located<Access>> default_access;
  std::vector<TableEntry> tables;
  std::vector<ColumnEntry> denied_columns;
  std::vector<ScopeEntry> scopes;
  std::vector<NameEntry> allowed_functions;
  std::vector<NameEntry> allowed_triggers;
  PolicyLimits limits;
  std::vector<Redaction> redactions;
  bool expose_schema = false;
};

}  // namespace guard
