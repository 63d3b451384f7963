#include <array>

#include "checks/language_checks.h"
#include "grammar/guardfile/rule_names.h"

namespace guard::checks {
namespace {

namespace names = guardfile::rule;

constexpr Rule explained(names::Name rule, std::string_view summary, std::string_view why, std::string_view example,
                         std::string_view fix, decltype(Rule::check) check = nullptr) {
  return {rule.name, rule.severity, summary, why, example, fix, check};
}

constexpr std::array language_rule_list = {
    explained(
        {"kdl-syntax"}, "The file is neither KDL 2 nor KDL 1",
        "Nothing in a file can be trusted until all of it can be read. Every fault is reported in one run, by the "
        "rules of KDL 2. The file must be UTF-8.",
        R"(param "id" type="integer" required = true)",
        R"(Correct the marked text. Booleans are #true and #false, and text of several lines stands between """ marks.)"),
    explained(
        {"kdl-v1", Severity::Warning}, "The file is valid only as KDL 1",
        "It is read as KDL 1, but the two versions never mix: the first bare string or #true that someone adds "
        "will break it. umbra also fails on a KDL 1 file that has required=true.",
        R"(statement r"SELECT id FROM orders")",
        R"(Run `guardc check --fix`, or write #true, #false and #null, raw strings as #"..."#, and text of several lines between """ marks.)"),
    explained(names::unsupported_family, "The file is another kind of guardfile, or no guardfile",
              "The upstream proxy, SSM, S3, exec, MCP dialect and spec-driven families have other grammars and hold no "
              "SQL, so guardc cannot vouch for them. That is an error when the file is named, and a warning when a "
              "folder is walked. A walk passes over other KDL, such as a policy file.",
              "mcp-upstream \"docs\" {\n    can search_docs\n}",
              "Check the file with its own runtime. Pass a policy file with --policy."),
    explained(names::unknown_node, "A node does not exist, or may not stand where it does",
              "A misspelt or misplaced guard would guard nothing.", R"(confrim "delete_order")",
              "Correct the name or move the node. guardfile(5) lists the nodes of each block."),
    explained(names::unknown_property, "A node has a property that it does not take",
              "Other runtimes skip many such properties, so what looks like a limit is none.",
              R"(statement "SELECT id FROM orders" max-rows=5)", "Correct the name, or remove the property."),
    explained(names::malformed_node, "A node lacks a part that it needs, or has one too many",
              "Its meaning would be a guess. The parts are its arguments, its required properties and its block.",
              R"(param "id")", "Write the form that the finding shows."),
    explained(names::invalid_value, "A value has the wrong type, range or form",
              "It could not be used as written. This covers names of tools, globs, JMESPath and GraphQL text, and a "
              "default, choice or pinned literal that its own param would refuse.",
              R"(param "limit" type="integer" maximum=100 default=500)",
              "Give a value of the kind that the finding names."),
    explained(names::repeated, "A node, property or name is given twice",
              "Other runtimes often keep only the last, so a reviewer may read one limit while another is in force.",
              R"(param "limit" type="integer" maximum=10 maximum=9999)",
              "Keep one. For several sources of a value, write one `value` with a block."),
    explained(names::conflict, "Two settings cannot hold together",
              "One of them would be ignored, or no call could satisfy both.",
              R"(param "name" type="string" maximum=20)", "Remove or change one. To limit a string, use max-length."),
    explained(names::duplicate_tool, "Two tools have one name",
              "Callers could reach only one. Grants, `withhold` stubs, the `server-info` tool and the tools of "
              "`expose-schema` share one set of names.",
              "can list open_orders { ... }\ncan list_open orders { ... }", "Rename or remove one."),
    explained(names::unknown_reference, "A node names a tool, input or client that does not exist",
              "A control on nothing leaves the intended tool unguarded.", R"(confirm "delete-order")",
              "Use the tool's whole name: its verb, an underscore and its resource."),
    explained(names::incomplete, "The `wrap` lacks grants, or what its grants need",
              "SQL grants need a `database`, which is never inherited, and all other grants need an `auth`. A base "
              "that another checked file inherits need not be complete by itself.",
              "wrap ward mcp shop {\n    can list orders { sql { statement \"SELECT id FROM orders\" } }\n}",
              "Add the missing node."),
    explained(names::invalid_inherit, "A base cannot be inherited",
              "It is unreadable, has no `wrap`, is reached twice, makes a cycle or lies more than 16 levels away. Its "
              "guards would be missing.",
              R"(inherit "no-such-base.mcp.kdl")", "Give the path relative to the file that holds the `inherit`."),
    explained(names::ineffective_guard, "A guard loads in other runtimes, and then does not guard",
              "`restrict` limits only path placeholders, `pin` only HTTP queries, and `returns` only top-level keys. "
              "`cache` on a SQL write would skip a repeated call and report it as done.",
              R"(pin "list_orders" { query "tenant" env "TENANT" })",
              "Remove it. Limit a SQL param with `one-of`, and pin it with a `value` in its block.",
              check_cached_write),
    explained(names::no_effect, "Something in the file changes nothing",
              "It may be a slip: a type annotation, an unknown provider in a chain, `reject-empty` on a SQL tool, a "
              "`restrict` that names no input, or a base's control on a tool that is not served.",
              R"(value { env "DSN"; ssm "/shop/dsn" })", "Remove it, or correct the name."),
    explained(names::not_portable, "guardc accepts this, but umbra or mcp-beaver will not load the file",
              "The meaning is plain, so it matters only if another runtime serves the file. Those runtimes do not "
              "parse SQL, and can also miscount placeholders or take a final comment for a second statement.",
              "max-rows 50", "Run `guardc check --fix`, or waive the warning if only guardrun serves the file.",
              check_loads_in_umbra),
    explained(names::failing_tool, "A tool loads, but every call of it will fail",
              "An HTTP grant has no `base-url`, or `fail-when` calls a function that JMESPath lacks.",
              R"x(fail-when "size(rows) == `0`")x", "Add the `base-url`, or correct the function's name."),
    explained(names::implicit_default, "A default applies that may not be what was meant",
              "An unlisted verb sends a POST, a GraphQL list of a custom type takes strings, and a resource with no "
              "audience may never reach a model.",
              R"(can rerun job { path "/jobs/{id}" })", "State the `method`, the `variable` type or the `audience`."),
    explained(names::literal_password, "A `literal` DSN holds a password",
              "Everyone who can read the guardfile, its history or its manifest has the credential.",
              R"(value literal "postgres://app:PASSWORD@db/shop")",
              "Take the DSN from `env` or `file`, and change the password."),
    explained(names::rewritten_statement, "umbra would change the text of this statement",
              "It expands required=true, raw=true and keyed=true, and the same with false, by replacing text in the "
              "whole file, strings included. guardc leaves the statement as it is.",
              R"(statement "SELECT id FROM fields WHERE required=true")", "Put spaces around the equals sign."),
    explained(names::invalid_waiver, "A waiver has no reason, or names a rule that cannot be waived",
              "A waiver is a comment before a node or at the end of its first line, and silences a warning within that "
              "node. It must say why, and name a rule that exists and is a warning. Only the policy lifts an error.",
              "// guardc-allow not-portable", "Write `// guardc-allow RULE: reason`."),
};

}  // namespace

std::span<const Rule> language_rules() { return language_rule_list; }

}  // namespace guard::checks
