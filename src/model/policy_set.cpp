#include "src/model/policy_set.h"

#include <algorithm>

#include "src/base/text.h"

namespace guard {
namespace {

constexpr uint32_t default_max_rows = 200;
constexpr uint32_t default_max_writes = 1;

using Policies = std::vector<const Policy*>;

// Folds only where it must: nearly every name is plain lower case already.
bool matches_folded(std::string_view pattern, std::string_view name) {
  if (same_word(pattern, name) || pattern == "*") return true;
  const bool folded = std::ranges::none_of(name, [](char c) { return (c >= 'A' && c <= 'Z') || (c & 0x80) != 0; });
  return folded ? matches_wildcard(pattern, name) : matches_wildcard(pattern, fold_name(name));
}

// Most entries are about other names, and say so in their first or last letter.
[[gnu::always_inline]] inline bool matches(std::string_view pattern, std::string_view name) {
  const auto differ = [](char wanted, char c) { return wanted != ascii_lower(c) && wanted != '*' && (c & 0x80) == 0; };
  const bool other = !pattern.empty() && !name.empty() &&
                     (differ(pattern.front(), name.front()) || differ(pattern.back(), name.back()));
  return !other && matches_folded(pattern, name);
}

// A number below 1024 that fold_name() does not change, or none.
std::optional<size_t> ends_of(std::string_view name) {
  if (name.empty() || ((name.front() | name.back()) & 0x80) != 0) return std::nullopt;
  return (name.front() & 31) * 32 + (name.back() & 31);
}

bool is_pattern(std::string_view name) { return name.find('*') != std::string_view::npos; }

// An entry grants only where it is sure to apply. The runtime pins an unqualified name to the default schema.
bool surely_covers(const TablePattern& pattern, const TableName& table) {
  return may_cover(pattern, table) && (pattern.schema.empty() || !table.schema.empty() ||
                                       matches(pattern.schema, "public") || pattern.schema == "main");
}

AccessVerdict strictest(const Policies& policies, const TableName& table, bool with_default) {
  AccessVerdict verdict;
  const auto lower_to = [&](Access access, Location location, bool by_default) {
    if (access < verdict.access || !verdict.location)
      verdict = {std::min(access, verdict.access), location, by_default};
  };
  for (const Policy* policy : policies) {
    bool stated = false;
    for (const TableEntry& entry : policy->tables) {
      if (!may_cover(entry.pattern, table)) continue;
      lower_to(entry.access, entry.location, false);
      stated = stated || surely_covers(entry.pattern, table);
    }
    if (stated || !with_default) continue;
    const Located<Access> fallback = policy->default_access.value_or(Located{Access::Read, policy->location});
    lower_to(fallback.value, fallback.location, true);
  }
  return verdict;
}

template <class Test>
const ColumnEntry* find_denial(const Policies& policies, const TableName& table, Test test) {
  const ColumnEntry* found = nullptr;
  for (const Policy* policy : policies) {
    for (const ColumnEntry& entry : policy->denied_columns) {
      if (!test(entry) || !may_cover(entry.pattern, table)) continue;
      if (entry.pattern.table != "*") return &entry;
      found = &entry;
    }
  }
  return found;
}

template <class Test>
bool every(const Policies& policies, Test test) {
  return !policies.empty() && std::ranges::all_of(policies, [&](const Policy* policy) { return test(*policy); });
}

template <class T>
void keep_least(PolicyLimits::Stated<T>& kept, const PolicyLimits::Stated<T>& other) {
  if (other && (!kept || other->value < kept->value)) kept = other;
}

uint32_t limit_for(const PolicyLimits::Stated<uint32_t>& cap, const std::optional<Located<uint32_t>>& own,
                   uint32_t fallback) {
  if (!cap) return own ? own->value : fallback;
  return own ? std::min(own->value, cap->value) : cap->value;
}

}  // namespace

bool may_cover(const TablePattern& pattern, const TableName& table) {
  return matches(pattern.table, table.name) &&
         (pattern.schema.empty() || table.schema.empty() || matches(pattern.schema, table.schema));
}

void PolicySet::add(const Policy& policy) {
  policies_.push_back(&policy);
  for (const ColumnEntry& entry : policy.denied_columns) {
    const std::optional<size_t> ends = ends_of(entry.column);
    if (ends && !entry.column.starts_with('*') && !entry.column.ends_with('*')) {
      suspect_columns_.set(*ends);
    } else {
      suspect_columns_.set();
    }
  }
}

AccessVerdict PolicySet::access(const TableName& table) const { return strictest(policies_, table, true); }

AccessVerdict PolicySet::stated_access(const TableName& table) const { return strictest(policies_, table, false); }

bool PolicySet::names_catalog(const TableName& table, bool bare_name_suffices) const {
  return every(policies_, [&](const Policy& policy) {
    return std::ranges::any_of(policy.tables, [&](const TableEntry& entry) {
      const TablePattern& pattern = entry.pattern;
      const bool specific = pattern.schema.empty() || table.schema.empty()
                                ? bare_name_suffices && !is_pattern(pattern.table)
                                : !is_pattern(pattern.schema);
      return specific && may_cover(pattern, table);
    });
  });
}

bool PolicySet::mentions(const TableName& table) const {
  return stated_access(table).location || own_column_denial(table) != nullptr ||
         std::ranges::any_of(scopes_of(table),
                             [](const ScopeEntry* entry) { return entry->column.pattern.table != "*"; });
}

bool PolicySet::restricts_reads() const {
  return std::ranges::any_of(policies_, [](const Policy* policy) {
    return !policy->denied_columns.empty() || !policy->scopes.empty() ||
           (policy->default_access && policy->default_access->value == Access::None) ||
           std::ranges::any_of(policy->tables, [](const TableEntry& entry) { return entry.access == Access::None; });
  });
}

const ColumnEntry* PolicySet::column_denial(const TableName& table, std::string_view column) const {
  if (const std::optional<size_t> ends = ends_of(column); ends && !suspect_columns_[*ends]) return nullptr;
  return find_denial(policies_, table,
                     [&](const ColumnEntry& entry) { return column.empty() || matches(entry.column, column); });
}

const ColumnEntry* PolicySet::own_column_denial(const TableName& table) const {
  return find_denial(policies_, table, [](const ColumnEntry& entry) { return entry.pattern.table != "*"; });
}

std::vector<const ScopeEntry*> PolicySet::scopes_of(const TableName& table) const {
  std::vector<const ScopeEntry*> found;
  for (const Policy* policy : policies_) {
    for (const ScopeEntry& entry : policy->scopes) {
      if (may_cover(entry.column.pattern, table)) found.push_back(&entry);
    }
  }
  return found;
}

bool PolicySet::has_scopes() const {
  return std::ranges::any_of(policies_, [](const Policy* policy) { return !policy->scopes.empty(); });
}

bool PolicySet::allows_function(std::string_view schema, std::string_view name, bool exact_name_only) const {
  return every(policies_, [&](const Policy& policy) {
    return std::ranges::any_of(policy.allowed_functions, [&](const NameEntry& entry) {
      if (exact_name_only && is_pattern(entry.value)) return false;
      const size_t dot = entry.value.rfind('.');
      if (dot == std::string::npos) return matches(entry.value, name);
      return surely_covers({entry.value.substr(0, dot), entry.value.substr(dot + 1)},
                           {std::string(schema), std::string(name)});
    });
  });
}

bool PolicySet::allows_trigger(std::string_view name) const {
  return every(policies_, [&](const Policy& policy) {
    return std::ranges::any_of(policy.allowed_triggers,
                               [&](const NameEntry& entry) { return matches(entry.value, name); });
  });
}

PolicyLimits PolicySet::limits() const {
  PolicyLimits least;
  for (const Policy* policy : policies_) {
    const PolicyLimits& stated = policy->limits;
    keep_least(least.max_rows, stated.max_rows);
    keep_least(least.max_writes, stated.max_writes);
    keep_least(least.max_bytes, stated.max_bytes);
    keep_least(least.statement_timeout, stated.statement_timeout);
    keep_least(least.max_concurrent, stated.max_concurrent);
    keep_least(least.pool_max, stated.pool_max);
    keep_least(least.pool_idle_timeout, stated.pool_idle_timeout);
    // The longer window is the stricter: it stops more repeats.
    if (stated.idempotency_window &&
        (!least.idempotency_window || stated.idempotency_window->value > least.idempotency_window->value)) {
      least.idempotency_window = stated.idempotency_window;
    }
  }
  return least;
}

std::vector<Redaction> PolicySet::redactions() const {
  std::vector<Redaction> all;
  for (const Policy* policy : policies_) all.insert(all.end(), policy->redactions.begin(), policy->redactions.end());
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

bool PolicySet::exposes_schema() const {
  return every(policies_, [](const Policy& policy) { return policy.expose_schema; });
}

uint32_t PolicySet::max_rows(const std::optional<Located<uint32_t>>& own) const {
  return limit_for(limits().max_rows, own, default_max_rows);
}

uint32_t PolicySet::max_writes(const std::optional<Located<uint32_t>>& own) const {
  return limit_for(limits().max_writes, own, default_max_writes);
}

}  // namespace guard
