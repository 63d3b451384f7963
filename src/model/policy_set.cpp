#include "src/model/policy_set.h"

#include <algorithm>

#include "src/base/text.h"
#include "src/model/pattern_index.h"

namespace guard {

struct IndexedPolicy {
  explicit IndexedPolicy(const Policy& indexed) : policy(indexed) {
    for (const TableEntry& entry : policy.tables) tables.add(entry.pattern.table, entry);
    for (const ColumnEntry& entry : policy.denied_columns) {
      if (entry.pattern.table != "*") {
        denials_by_table.add(entry.pattern.table, entry);
      } else {
        denials_by_column.add(entry.column, entry);
        denials_in_any_table.push_back(&entry);
      }
    }
    for (const ScopeEntry& entry : policy.scopes) scopes.add(entry.column.pattern.table, entry);
    for (const NameEntry& entry : policy.allowed_functions) {
      functions.add(std::string_view(entry.value).substr(entry.value.rfind('.') + 1), entry);
    }
    for (const NameEntry& entry : policy.allowed_triggers) triggers.add(entry.value, entry);
  }

  const Policy& policy;
  PatternIndex<TableEntry> tables;
  PatternIndex<ColumnEntry> denials_by_table;
  // These two hold the same entries: those such as `*.ssn`.
  PatternIndex<ColumnEntry> denials_by_column;
  std::vector<const ColumnEntry*> denials_in_any_table;
  PatternIndex<ScopeEntry> scopes;
  PatternIndex<NameEntry> functions;
  PatternIndex<NameEntry> triggers;
};

namespace {

constexpr uint32_t default_max_rows = 200;
constexpr uint32_t default_max_writes = 1;

using Policies = std::vector<std::shared_ptr<const IndexedPolicy>>;

// A number below 1024 that fold_name() does not change, or none.
std::optional<size_t> ends_of(std::string_view name) {
  if (name.empty() || ((name.front() | name.back()) & 0x80) != 0) return std::nullopt;
  return (name.front() & 31) * 32 + (name.back() & 31);
}

// An entry grants only where it is sure to apply. The runtime pins an unqualified name to the default schema.
bool surely_covers(const TablePattern& pattern, const TableName& table) {
  return may_cover(pattern, table) && (pattern.schema.empty() || !table.schema.empty() ||
                                       matches_name(pattern.schema, "public") || pattern.schema == "main");
}

AccessVerdict strictest(const Policies& policies, const TableName& table, bool with_default) {
  AccessVerdict verdict;
  const auto lower_to = [&](Access access, Location location, bool by_default) {
    if (access < verdict.access || !verdict.location)
      verdict = {std::min(access, verdict.access), location, by_default};
  };
  for (const auto& indexed : policies) {
    bool stated = false;
    indexed->tables.for_each(table.name, [&](const TableEntry& entry) {
      if (!may_cover(entry.pattern, table)) return;
      lower_to(entry.access, entry.location, false);
      stated = stated || surely_covers(entry.pattern, table);
    });
    if (stated || !with_default) continue;
    const Policy& policy = indexed->policy;
    const Located<Access> fallback = policy.default_access.value_or(Located{Access::Read, policy.location});
    lower_to(fallback.value, fallback.location, true);
  }
  return verdict;
}

// An empty `column` stands for any.
bool may_deny(const ColumnEntry& entry, const TableName& table, std::string_view column) {
  return (column.empty() || matches_name(entry.column, column)) && may_cover(entry.pattern, table);
}

const ColumnEntry* denial_by_table(const Policies& policies, const TableName& table, std::string_view column) {
  const auto denies = [&](const ColumnEntry& entry) { return may_deny(entry, table, column); };
  for (const auto& indexed : policies) {
    if (const ColumnEntry* entry = indexed->denials_by_table.find(table.name, denies)) return entry;
  }
  return nullptr;
}

const ColumnEntry* denial_in_any_table(const Policies& policies, const TableName& table, std::string_view column) {
  const auto denies = [&](const ColumnEntry& entry) { return may_deny(entry, table, column); };
  for (const auto& indexed : policies) {
    if (column.empty()) {
      for (const ColumnEntry* entry : indexed->denials_in_any_table) {
        if (denies(*entry)) return entry;
      }
    } else if (const ColumnEntry* entry = indexed->denials_by_column.find(column, denies)) {
      return entry;
    }
  }
  return nullptr;
}

template <class Test>
bool every(const Policies& policies, Test test) {
  return !policies.empty() && std::ranges::all_of(policies, [&](const auto& indexed) { return test(*indexed); });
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
  return matches_name(pattern.table, table.name) &&
         (pattern.schema.empty() || table.schema.empty() || matches_name(pattern.schema, table.schema));
}

void PolicySet::add(const Policy& policy) {
  policies_.push_back(&policy);
  indexed_.push_back(std::make_shared<IndexedPolicy>(policy));
  for (const ColumnEntry& entry : policy.denied_columns) {
    const std::optional<size_t> ends = ends_of(entry.column);
    if (ends && !entry.column.starts_with('*') && !entry.column.ends_with('*')) {
      suspect_columns_.set(*ends);
    } else {
      suspect_columns_.set();
    }
  }
}

AccessVerdict PolicySet::access(const TableName& table) const { return strictest(indexed_, table, true); }

AccessVerdict PolicySet::stated_access(const TableName& table) const { return strictest(indexed_, table, false); }

bool PolicySet::names_catalog(const TableName& table, bool bare_name_suffices) const {
  return every(indexed_, [&](const IndexedPolicy& policy) {
    return nullptr != policy.tables.find(table.name, [&](const TableEntry& entry) {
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

bool PolicySet::tells_apart(const TableName& table, const std::string& other_schema) const {
  const TableName moved{other_schema, table.name};
  const auto parts = [&](const TablePattern& pattern) {
    return may_cover(pattern, table) && !may_cover(pattern, moved);
  };
  const auto by_pattern = [&](const auto& entry) { return parts(entry.pattern); };
  return std::ranges::any_of(indexed_, [&](const auto& policy) {
    return policy->tables.find(table.name, by_pattern) || policy->denials_by_table.find(table.name, by_pattern) ||
           std::ranges::any_of(policy->denials_in_any_table, parts, &ColumnEntry::pattern) ||
           policy->scopes.find(table.name, [&](const ScopeEntry& entry) { return parts(entry.column.pattern); });
  });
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
  const ColumnEntry* own = denial_by_table(indexed_, table, column);
  return own != nullptr ? own : denial_in_any_table(indexed_, table, column);
}

const ColumnEntry* PolicySet::own_column_denial(const TableName& table) const {
  return denial_by_table(indexed_, table, {});
}

std::vector<const ScopeEntry*> PolicySet::scopes_of(const TableName& table) const {
  std::vector<const ScopeEntry*> found;
  for (const auto& indexed : indexed_) {
    indexed->scopes.for_each(table.name, [&](const ScopeEntry& entry) {
      if (may_cover(entry.column.pattern, table)) found.push_back(&entry);
    });
  }
  return found;
}

bool PolicySet::has_scopes() const {
  return std::ranges::any_of(policies_, [](const Policy* policy) { return !policy->scopes.empty(); });
}

bool PolicySet::allows_function(std::string_view schema, std::string_view name, bool exact_name_only) const {
  return every(indexed_, [&](const IndexedPolicy& policy) {
    return nullptr != policy.functions.find(name, [&](const NameEntry& entry) {
      if (exact_name_only && is_pattern(entry.value)) return false;
      const size_t dot = entry.value.rfind('.');
      if (dot == std::string::npos) return matches_name(entry.value, name);
      return surely_covers({entry.value.substr(0, dot), entry.value.substr(dot + 1)},
                           {std::string(schema), std::string(name)});
    });
  });
}

bool PolicySet::allows_trigger(std::string_view name) const {
  return every(indexed_, [&](const IndexedPolicy& policy) {
    return nullptr !=
           policy.triggers.find(name, [&](const NameEntry& entry) { return matches_name(entry.value, name); });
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
  return every(indexed_, [](const IndexedPolicy& indexed) { return indexed.policy.expose_schema; });
}

uint32_t PolicySet::max_rows(const std::optional<Located<uint32_t>>& own) const {
  return limit_for(limits().max_rows, own, default_max_rows);
}

uint32_t PolicySet::max_writes(const std::optional<Located<uint32_t>>& own) const {
  return limit_for(limits().max_writes, own, default_max_writes);
}

}  // namespace guard
