#include <algorithm>
#include <array>

#include "checks/findings.h"
#include "checks/sql_rules.h"

namespace guard::checks {
namespace {

// What audit triggers use. No caller may ask for them, but none of them reaches a table or a file.
constexpr auto harmless_in_triggers = std::to_array<std::string_view>({"changes",
                                                                       "connection_id",
                                                                       "current_catalog",
                                                                       "current_database",
                                                                       "current_query",
                                                                       "current_role",
                                                                       "current_schema",
                                                                       "current_setting",
                                                                       "current_user",
                                                                       "currval",
                                                                       "database",
                                                                       "inet_client_addr",
                                                                       "inet_client_port",
                                                                       "last_insert_id",
                                                                       "last_insert_rowid",
                                                                       "lastval",
                                                                       "nextval",
                                                                       "pg_advisory_xact_lock",
                                                                       "pg_backend_pid",
                                                                       "pg_current_xact_id",
                                                                       "pg_get_serial_sequence",
                                                                       "pg_notify",
                                                                       "pg_trigger_depth",
                                                                       "regclass",
                                                                       "row_count",
                                                                       "session_user",
                                                                       "system_user",
                                                                       "txid_current",
                                                                       "user",
                                                                       "uuid_short"});

bool is_allowed(const Subject& subject, const FunctionUse& use) {
  if (use.trust == FunctionTrust::Harmless || use.trust == FunctionTrust::Analysed) return true;
  if (use.trust == FunctionTrust::Dangerous && use.schema.empty() && !use.maybe_stored &&
      subject.reach.hop(use.origin.route, StepKind::Trigger) != nullptr &&
      std::ranges::count(harmless_in_triggers, use.name) != 0) {
    return true;
  }
  // The database holds a generated column to immutable functions, and most have run when the row was stored.
  if (use.trust != FunctionTrust::Dangerous &&
      subject.reach.hop(use.origin.route, StepKind::GeneratedColumn) != nullptr)
    return true;
  return subject.policy.allows_function(use.schema, use.name, use.trust == FunctionTrust::Dangerous);
}

std::string_view reason(const FunctionUse& use) {
  if (use.trust == FunctionTrust::Dangerous) return "can reach beyond its arguments";
  if (use.maybe_stored) return "may be a stored function when it is spelt like this";
  return use.trust == FunctionTrust::Opaque ? "is not a plain SQL function, so it cannot be vouched for"
                                            : "is not known to be harmless";
}

void check_denied_function(const Subject& subject, Findings& findings) {
  for (const FunctionUse& use : subject.reach.functions) {
    if (is_allowed(subject, use) || !findings.judges(use.origin)) continue;
    const std::string name = use.schema.empty() || use.defined_at ? use.name : use.schema + "." + use.name;
    const std::string route =
        use.origin.route == direct ? "" : fmt::format(", called{},", findings.through(use.origin));
    Diagnostic& finding = findings.add(use.origin, fmt::format("function `{}`{} {}", name, route, reason(use)));
    if (use.defined_at) finding.related.push_back({"defined here", use.defined_at});
    finding.help = use.maybe_stored
                       ? fmt::format("for the built-in, write `{}(` with no quotes, space or comment", use.name)
                       : fmt::format("if any caller may use it, say so in the policy: allow-function \"{}\"", name);
  }
}

}  // namespace

constinit const Rule denied_function{
    .name = "denied-function",
    .summary = "The statement calls a function that is not known to be harmless",
    .why =
        "A function can read files, run SQL from a string, sleep, take locks or change state, all out of the "
        "policy's sight. So calls are held against an allow-list: the built-ins that read only their arguments, "
        "the same of well-known extensions that the schema creates, and the schema's own SQL functions, whose "
        "bodies are checked like the statement.",
    .example = R"kdl(statement "SELECT pg_read_file('/etc/passwd')")kdl",
    .fix =
        "If the function is safe for any caller, name it in the policy: `allow-function \"similarity\" \"st_*\"`. An "
        "exact name also vouches for whatever the function's body reaches. A pattern does not, and never matches "
        "a dangerous built-in.",
    .check = check_denied_function,
};

}  // namespace guard::checks
