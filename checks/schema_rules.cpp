// The rules that loading a schema reports.

#include <array>

#include "checks/checks.h"

namespace guard::checks {
namespace {

constexpr auto schema_rule_list = std::to_array<Rule>({
    {
        .name = "schema-conflict",
        .severity = Severity::Warning,
        .summary = "A schema statement contradicts the ones before it",
        .why = "It creates a table or view that is already there, or needs a table that no file creates. The database "
               "would refuse it, so the files are incomplete or overlap. A table that is created twice is taken to "
               "have the columns of both definitions; anything else that is left in doubt is treated as uncertain.",
        .example = "CREATE TABLE users (id int);\nCREATE TABLE users (id int, email text);",
        .fix = "Name either the migrations or the dump that they lead to, not both. If a table comes from elsewhere, "
               "add its definition as an earlier schema path.",
    },
    {
        .name = "unreadable-schema",
        .severity = Severity::Warning,
        .summary = "A schema statement or migration cannot be read",
        .why = "It uses syntax that the grammar lacks, builds its SQL at run time, or is written in another language. "
               "The rest of the schema still loads. What it may have changed is uncertain, and a statement that "
               "depends on that is refused wherever a denial could apply.",
        .example = "DO $$ BEGIN\n  EXECUTE format('ALTER TABLE %I ADD COLUMN note text', 'users');\nEND $$;",
        .fix = "Write it as plain SQL, or check against a dump of the migrated database: `pg_dump --schema-only`, "
               "`mysqldump --no-data --routines`, or the SQLite file itself.",
    },
});

}  // namespace

std::span<const Rule> schema_rules() { return schema_rule_list; }

}  // namespace guard::checks
