#pragma once

#include <bitset>
#include <memory>
#include <string_view>
#include <vector>

#include "src/model/policy.h"
#include "src/model/reach.h"

namespace guard {

struct AccessVerdict {
  Access access = Access::Write;
  Location location;  // the entry or policy that decides; none without a policy
  bool by_default = false;
};

struct IndexedPolicy;

// The policies in force. Each is asked on its own and the strictest answer holds. They must outlive the set, and
// not change once they are added.
class PolicySet {
 public:
  void add(const Policy& policy);
  bool empty() const { return policies_.empty(); }
  const std::vector<const Policy*>& policies() const { return policies_; }

  AccessVerdict access(const TableName& table) const;
  // By `table` entries alone, whatever the default.
  AccessVerdict stated_access(const TableName& table) const;
  // Whether every policy has a `table` entry for this system catalog. Only a name that no application could give its
  // own table may stand there bare: `table user read` does not open mysql.user.
  bool names_catalog(const TableName& table, bool bare_name_suffices) const;
  // Whether some entry is about this table in particular.
  bool mentions(const TableName& table) const;
  // Whether some entry is about this table, and would not be if it were in the other schema.
  bool tells_apart(const TableName& table, const std::string& other_schema) const;
  // Whether there is anything that a read may not see.
  bool restricts_reads() const;
  // An empty `column` asks whether any column of the table could be denied.
  const ColumnEntry* column_denial(const TableName& table, std::string_view column) const;
  // Any denial that names the table, and so says that it has such a column.
  const ColumnEntry* own_column_denial(const TableName& table) const;
  std::vector<const ScopeEntry*> scopes_of(const TableName& table) const;
  bool has_scopes() const;
  bool allows_function(std::string_view schema, std::string_view name, bool exact_name_only) const;
  bool allows_trigger(std::string_view name) const;

  PolicyLimits limits() const;
  std::vector<Redaction> redactions() const;
  bool exposes_schema() const;

  // What a grant that states `own`, or nothing, runs under.
  uint32_t max_rows(const std::optional<Located<uint32_t>>& own) const;
  uint32_t max_writes(const std::optional<Located<uint32_t>>& own) const;

 private:
  std::vector<const Policy*> policies_;
  std::vector<std::shared_ptr<const IndexedPolicy>> indexed_;  // shared with the copies of this set
  // By first and last letter, the columns that some entry could deny. It clears most others at a glance.
  std::bitset<1024> suspect_columns_;
};

// Whether a denial with this pattern could apply. An unqualified table could be in any schema.
bool may_cover(const TablePattern& pattern, const TableName& table);

}  // namespace guard
