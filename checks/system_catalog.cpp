#include "checks/findings.h"
#include "checks/sql_rules.h"
#include "grammar/sql/builtins/builtins.h"
#include "src/base/text.h"

namespace guard::checks {
namespace {

void check_system_catalog(const Subject& subject, Findings& findings) {
  for (const TableUse& use : subject.reach.tables) {
    if (!use.system || !findings.judges(use.origin)) continue;
    if (subject.policy.names_catalog(use.table,
                                     sql::is_system_relation(subject.dialect, {}, fold_name(use.table.name))))
      continue;
    const std::string name = use.table.qualified();
    findings.add(use.origin, fmt::format("`{}`{} is a system catalog", name, findings.through(use.origin))).help =
        findings.with_way_out(
            use.origin, fmt::format("if callers may see all of it, name it in the policy: table \"{}\" read", name));
  }
  for (const Effect& effect : subject.reach.effects) {
    // An audit trigger learns from a variable who the user is, as it does from current_setting in PostgreSQL.
    if (effect.kind != EffectKind::ReadVariable || !findings.judges(effect.origin) ||
        findings.in_trigger(effect.origin) || subject.policy.names_catalog({{}, effect.name}, true))
      continue;
    const bool of_server = effect.name.starts_with("@@");
    findings
        .add(effect.origin, fmt::format("`{}`{} is a {} variable", effect.name, findings.through(effect.origin),
                                        of_server ? "server" : "session"))
        .help = findings.with_way_out(
        effect.origin, of_server
                           ? fmt::format("if callers may see it, name it in the policy: table \"{}\" read", effect.name)
                           : "for an input, write `?` and declare a `param`");
  }
}

}  // namespace

constinit const Rule system_catalog{
    .name = "system-catalog",
    .summary = "The statement reads a system catalog or a server variable",
    .why =
        "The catalogs show every table's name, other sessions' statements, password hashes and, in their "
        "statistics, samples of denied columns. Variables show the server's settings and what earlier calls left "
        "on the connection.",
    .example = R"kdl(statement "SELECT query FROM pg_stat_activity")kdl",
    .fix =
        "To show callers the schema, use `expose-schema`. To open one catalog, name it in the policy, as in "
        "`table \"information_schema.tables\" read`; `default-access` never does.",
    .check = check_system_catalog,
};

}  // namespace guard::checks
