// The rules that the commands report themselves.

#include <array>

#include "checks/checks.h"

namespace guard::checks {
namespace {

constexpr auto rules = std::to_array<Rule>({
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
        .summary = "`expose-schema` is stated, but there is no schema",
        .why =
            "`list_tables` and `describe_table` answer from the schema files, less what the policy denies. They never "
            "ask the database, so without those files they have nothing to say.",
        .example = "policy { expose-schema }",
        .fix = "Add a `schema` node, pass `--schema`, or remove `expose-schema`.",
    },
    {
        .name = "non-sql-grant",
        .summary = "`compile` met a grant that is not SQL",
        .why = "guardrun serves SQL tools only. A manifest that quietly lacked the HTTP, GraphQL or proxy tools of its "
               "guardfile would not be what the file declares.",
        .example = R"(can get status { path "/status" })",
        .fix = "Pass `--only-sql` to compile the SQL tools alone, and serve the others with another runtime.",
    },
    {
        .name = "unenforced-guard",
        .summary = "`compile` met a control on a SQL tool that guardrun does not enforce",
        .why = "Whoever reads the guardfile would rely on a guard that the served tool does not have.",
        .example = R"(confirm "delete_order")",
        .fix = "Remove the control, or serve the file with a runtime that enforces it. `check` accepts it either way.",
    },
    {
        .name = "unreadable-schema",
        .summary = "A `schema` path cannot be read",
        .why =
            "Without the schema, what a view, trigger or cascade reaches is unknown, so no statement is vouched for.",
        .example = R"(schema "db/migratoins")",
        .fix = "Correct the path. It is relative to the file that states it, not to the working directory.",
    },
    {
        .name = "unused-waiver",
        .severity = Severity::Warning,
        .summary = "A waiver covers no warning",
        .why = "A waiver that has outlived its warning would hide the next one, for a reason that nobody gave.",
        .example = R"(// guardc: allow kdl-v1 -- not converted yet)",
        .fix = "Remove the waiver. If its warning arises only with a schema or a policy, check the file with the same "
               "`--schema` and `--policy` everywhere.",
    },
});

}  // namespace

std::span<const Rule> tool_rules() { return rules; }

}  // namespace guard::checks
