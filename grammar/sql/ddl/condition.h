#pragma once

// What decides whether a statement in a block runs, as far as that is a matter of what the schema holds.

#include <cstdint>
#include <string_view>

#include "grammar/sql/tree/arena.h"

namespace guard::sql::ddl {

enum class Sought : uint8_t { Schema, Extension, Type, Routine, Relation, Column, Constraint, Trigger };

enum class Unqualified : uint8_t { AnySchema, OnPath, CurrentSchema };

// A question to the system catalogs. As a change, it marks the point at which it is asked.
struct Lookup {
  static constexpr uint8_t plain_tables = 1, partitioned_tables = 2, views = 4, materialized_views = 8, sequences = 16;
  static constexpr uint8_t tables = plain_tables | partitioned_tables, any_kind = 31;

  Sought sought = Sought::Relation;
  std::string_view name;
  std::string_view relation;  // that it is, or belongs to; empty for any
  std::string_view schema;
  Unqualified unqualified = Unqualified::AnySchema;  // where to look without one
  uint8_t kinds = any_kind;                          // of the relation
};

// Wherever one is pointed at, null means "always".
struct Condition {
  enum class Form : uint8_t { Unknown, Attempt, Found, FoundOnce, Not, Both };

  Form form = Form::Unknown;
  uint16_t size = 1;  // of the whole tree
  const Lookup* lookup = nullptr;
  const Condition* first = nullptr;
  const Condition* second = nullptr;
};

inline constexpr Condition unknown_condition{};
// Of a statement that is alone in a block with a handler: it runs, and a failure is ignored.
inline constexpr Condition unless_it_fails{Condition::Form::Attempt};

// Inside what is unknown all is unknown, since in a loop a lookup has several answers. So is a condition that grows
// too large.
const Condition* both(const Condition* outer, const Condition* inner, Arena& arena);
const Condition* negation(const Condition* condition, Arena& arena);
const Condition* either(const Condition* one, const Condition* other, Arena& arena);

// The branches of one IF or CASE, in order.
class Branches {
 public:
  explicit Branches(const Condition* outer = nullptr) : untaken_(outer) {}

  const Condition* when(const Condition* test, Arena& arena);
  const Condition* otherwise() const { return untaken_; }

 private:
  const Condition* untaken_;
};

}  // namespace guard::sql::ddl
