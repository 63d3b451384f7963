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
        .summary = "A `schema` path cannot be read, or `expose-schema` has no schema",
        .why = "Without the schema that a file names, what a view, trigger or cascade reaches is unknown, so no "
               "statement is vouched for.\n\n"
               "The tools of `expose-schema` answer from the schema files, and never ask the database.",
        .example = R"(schema "db/migratoins")",
        .fix = "Correct the path, which is relative to the file that states it. For `expose-schema`, add a `schema` "
               "node or pass `--schema`.",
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

std::span<const Rule> tool_rules() { return rules; }

}  // namespace guard::checks
