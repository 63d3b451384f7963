// The rules that the commands report themselves.

#include <array>

#include "checks/checks.h"

namespace guard::checks {
namespace {

constexpr auto tool_rule_list = std::to_array<Rule>({
    {
        .name = "invalid-request",
        .summary = "A line given to `decide --jsonl` is not a request",
        .why = "Each line must be a JSON object with exactly one `sql`, a string. Any other line is denied, so that "
               "answers stay in step with requests and nothing passes unread.",
        .example = R"({"query": "SELECT 1"})",
        .fix = "Send one object a line, with the statement under `sql`. Other keys are ignored.",
    },
    {
        .name = "missing-schema",
        .summary = "A `schema` path cannot be read, or `expose-schema` has no schema",
        .why = "Without the schema that a file names, what a view, trigger or cascade reaches is unknown, so no "
               "statement is vouched for.\n\n"
               "The tools of `expose-schema` answer from the schema files, and never ask the database.",
        .example = R"(schema "db/migratoins")",
        .fix = "Correct the path, which is relative to the file that states it. For `expose-schema`, add a `schema` "
               "node or pass `--schema`.",
    },
    {
        .name = "non-sql-grant",
        .summary = "`compile` was given a grant that is not SQL, or no SQL grant",
        .why = "guardrun serves only SQL tools. A manifest that silently lacked the others would not be what the file "
               "declares. `check` does not report this.",
        .example = R"(can get status { path "/status" })",
        .fix = "Pass `--only-sql` to compile the SQL tools alone, or move the others to a file of their own.",
    },
    {
        .name = "unenforced-guard",
        .summary = "`compile` was given a guard that guardrun does not enforce",
        .why = "The tool would run without a guard that the file promises. `check` does not report this, since another "
               "runtime may serve the file.",
        .example = R"(confirm "cancel_order")",
        .fix = "Remove the guard if the tool is safe without it, or serve the file with a runtime that enforces it.",
    },
    {
        .name = "unused-waiver",
        .severity = Severity::Warning,
        .summary = "A waiver covers no warning",
        .why = "A waiver that has outlived its warning would hide the next one, for a reason that nobody gave.",
        .example = R"(// guardc-allow not-portable: not converted yet)",
        .fix = "Remove the waiver. If its warning arises only with a schema or a policy, check the file with the same "
               "`--schema` and `--policy` everywhere.",
    },
});

}  // namespace

std::span<const Rule> tool_rules() { return tool_rule_list; }

}  // namespace guard::checks
