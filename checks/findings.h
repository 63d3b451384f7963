#pragma once

#include <fmt/core.h>

#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "checks/checks.h"
#include "grammar/sql/tree/parsed.h"

namespace guard::checks {

// Where a rule puts what it finds in one statement.
class Findings {
 public:
  Findings(const Subject& subject, Diagnostics& diagnostics) : subject_(subject), diagnostics_(diagnostics) {}

  void run(const Rule& rule) {
    rule_ = &rule;
    rule.check(subject_, *this);
  }

  // False for what the policy vouches for, and for triggers where there is no policy to hold them to.
  bool judges(Origin origin) const;

  bool in_trigger(Origin origin) const { return subject_.reach.hop(origin.route, StepKind::Trigger) != nullptr; }

  // Points at the SQL token, then at each hop of the route. A rule's second finding on one token is dropped.
  Diagnostic& add(Origin origin, std::string message);
  Diagnostic& add(Location location, std::string message);
  // Reports the resolver's problems of one kind.
  void add_problems(ProblemKind kind);

  Location locate(Span span);
  // " through view `v`", or nothing for what the statement names itself.
  std::string through(Origin origin) const;
  // Adds to `help` how to vouch for the trigger or function that the route passes, if it passes one.
  std::string with_way_out(Origin origin, std::string help) const;

 private:
  const Subject& subject_;
  Diagnostics& diagnostics_;
  const Rule* rule_ = nullptr;
  std::set<std::tuple<const Rule*, uint32_t, Route>> reported_;
  std::optional<Diagnostic> dropped_;
  std::optional<std::vector<sql::Token>> tokens_;
};

// The policy's verdict on one use of a table.
AccessVerdict access_of(const Subject& subject, const TableUse& use);
Related policy_line(const AccessVerdict& verdict);

}  // namespace guard::checks
