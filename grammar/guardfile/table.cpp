#include <array>
#include <limits>

#include "grammar/guardfile/nodes.h"

namespace guard::guardfile {
namespace {

// The rows are const, as GCC 12 cannot keep a list of string views in a constexpr one.

using enum Count;
using enum Type;
using Words = std::initializer_list<std::string_view>;

constexpr int64_t largest_count = std::numeric_limits<int32_t>::max();
constexpr int64_t year_in_hours = int64_t{24} * 365;

const Words scalars = {"string", "integer", "number", "boolean"};
const Words scalars_or_array = {"string", "integer", "number", "boolean", "array"};
const Words json_types = {"string", "integer", "number", "boolean", "array", "object"};
const Words json_types_or_any = {"string", "integer", "number", "boolean", "array", "object", "any"};
const Words scalars_or_any = {"string", "integer", "number", "boolean", "any"};
const Words local_providers = {"env", "file", "literal"};
const Words providers = {"env", "file", "literal", "oauth2"};
const Words formats = {"uuid", "date", "date-time"};
const Words matches = {"matches"};
const Words request_selectors = {"url", "target", "element", "text", "key"};

// A list that passes through one of these must be a named one, or it would not outlive the call.
constexpr ValueSpec one(std::string_view name, Type type = Text) { return {name, type, {}, One}; }
constexpr ValueSpec some(std::string_view name, Type type = Text) { return {name, type, {}, AtLeastOne}; }
constexpr ValueSpec word(std::string_view name, const Words& words) { return {name, Word, {}, One, words}; }
constexpr ValueSpec limit(int64_t most, Type type = Limit) { return {"N", type, {}, One, {}, 1, most}; }
constexpr ValueSpec duration(int64_t hours) { return {"DURATION", Duration, {}, One, {}, 0, hours}; }
constexpr ValueSpec extension(ValueSpec value) {
  value.extension = true;
  return value;
}

const ValueSpec required{"required", Boolean, "Whether a call must give it. The default is #false."};
const ValueSpec minimum{"minimum", Number, "The least value allowed."};
const ValueSpec maximum{"maximum", Number, "The greatest value allowed."};
const ValueSpec min_items{"min-items", Integer, "The fewest items allowed.", Optional, {}, 0, largest_count};
const ValueSpec max_items{"max-items", Integer, "The most items allowed.", Optional, {}, 0, largest_count};
const ValueSpec described{"describe", AnyText, "What the caller is told about it."};
const ValueSpec titled{"title", AnyText, "A name for people."};
const ValueSpec wire_name{"upstream", Text, "Its name in the request, where that differs."};
const ValueSpec query_items{"items", Word, "The type of each item. The default is string.", Optional, scalars};
const ValueSpec body_items{"items", Word, "The type of each item. The default is string.", Optional, json_types_or_any};
const ValueSpec raw{"raw", Boolean, "Takes any JSON, unchecked."};
const ValueSpec keyed{"keyed", Boolean, "The caller picks the keys, and one `entry` gives the shape of the values."};

const NodeSpec value_node{
    "value",
    One,
    "Where the value comes from: one source, or a block of sources of which the first that gives a value wins.",
    {{"PROVIDER"}, {"ADDRESS"}},
    {},
    Place::Chain};
constexpr NodeSpec counted(NodeSpec node, Count count) {
  node.count = count;
  return node;
}
const NodeSpec text_node{"text", AtLeastOne, "One line of the text.", {one("TEXT", AnyText)}};
const NodeSpec description_node{"description", Optional, "What it is for.", {one("TEXT", AnyText)}};
const NodeSpec describe_node{"describe", Optional, "What callers are told about the tool.", {one("TEXT")}};
const NodeSpec field_node{
    "field",
    Any,
    "One input of the stated type.",
    {one("NAME")},
    {{"type", Word, "Its JSON type.", One, json_types}, required, body_items, raw, keyed, min_items, max_items},
    Place::Object};
const NodeSpec array_node{
    "array", Any, "An input that is a list.", {one("NAME")}, {body_items, required, raw, min_items, max_items}};
const NodeSpec object_node{
    "object",     Any, "An input that is an object: with fields, raw, or keyed.", {one("NAME")}, {required, raw, keyed},
    Place::Object};

const NodeSpec file_nodes[] = {
    {"wrap", One, "Declares the tools. Its last argument names the server.", {some("NAME")}, {}, Place::Wrap},
    {"schema",
     Any,
     "DDL files, migration folders, globs or a SQLite database to check names against, relative to this file.",
     {some("PATH")},
     {},
     Place::Nowhere,
     true},
    {"policy",
     Optional,
     "What any statement may touch, and the limits that every call runs under.",
     {},
     {},
     Place::Policy,
     true},
    {"description", Optional, "A note for people who read the file.", {one("TEXT", AnyText)}},
    {"instructions",
     Optional,
     "Up to 500 bytes of guidance that a client gets when it connects.",
     {},
     {},
     Place::Instructions},
    {"icon",
     Any,
     "An icon for the server, as a URL or a data: URI.",
     {one("URL")},
     {{"mime", AnyText, "Its media type."}, {"sizes", AnyText, "Its sizes, such as 48x48."}}},
    {"server-info",
     Optional,
     "Renames or turns off mcp-beaver's tool that lists the others.",
     {{"STATE", Word, {}, Optional, {"disabled"}}},
     {{"name", Text, "The tool's name in place of mcp_beaver_info."}}},
    {"resource",
     Any,
     "A fixed text that clients can read.",
     {one("NAME")},
     {{"uri", Text, "Its unique address.", One},
      {"mime", AnyText, "Its media type. The default is text/plain."},
      titled,
      {"priority", Number, "How much it matters, from 0 to 1."}},
     Place::Resource},
    {"prompt", Any, "A prompt template that clients can fetch.", {one("NAME")}, {titled}, Place::Prompt},
    {"app",
     Any,
     "A user interface that a client shows beside some tools.",
     {one("NAME")},
     {{"uri", Text, "Its unique ui:// address.", One},
      {"file", Text, "Its page, relative to this file.", One},
      titled,
      {"domain", Text, "The origin to serve it from."},
      {"prefers-border", Boolean, "Asks the client to frame it."}},
     Place::App},
    {"rate-limit",
     Optional,
     "One budget of calls for all granted tools, such as \"10/1m\".",
     {one("COUNT/DURATION")},
     {},
     Place::RateLimit},
    {"confirm",
     Any,
     "A person must approve each call of the tool.",
     {one("TOOL")},
     {{"message", Text, "The question that they are asked."}}},
    {"cache",
     Any,
     "Reuses the tool's answer for equal arguments.",
     {one("TOOL")},
     {{"ttl", Duration, "How long an answer is kept.", One, {}, 0, 24}}},
    {"withhold",
     Any,
     "Lists a tool that always fails, to tell callers why it is not offered.",
     {one("TOOL")},
     {},
     Place::Withhold},
    {"reject-empty", Any, "Turns the tool's empty result into an error.", {one("TOOL")}},
    {"reject-empty-argument",
     Any,
     "Refuses a call that gives an input but leaves it empty.",
     {one("TOOL")},
     {{"field", Text, "The input.", One}}},
    {"pin", Any, "Fixes query parameters of an HTTP tool, out of the caller's reach.", {one("TOOL")}, {}, Place::Pin},
    {"extract",
     Any,
     "Turns the raw response of the tool into text or entries.",
     {one("TOOL")},
     {{"as", Word, "What the response is.", One, {"pdf-text", "feed-entries"}},
      {"max-pages", QuotedLimit, "For pdf-text. The default is 20.", Optional, {}, 1, 200},
      {"max-items", QuotedLimit, "For feed-entries. The default is 25.", Optional, {}, 1, 250}}},
    {"ignore-undeclared-arguments",
     Any,
     "A tool with a mapped body drops unknown arguments instead of refusing them.",
     {one("TOOL")}},
    {"forward-header", Any, "Copies a header of the caller's request into HTTP requests.", {one("HEADER")}, {required}},
    {"oauth2-client", Any, "Client credentials, for `value oauth2 NAME`.", {one("NAME")}, {}, Place::Oauth2Client},
};

const NodeSpec policy_nodes[] = {
    {"default-access",
     Optional,
     "Access to the tables that no `table` entry covers.",
     {{"ACCESS", Word, {}, One, {"read", "none"}}}},
    {"table",
     Any,
     "Access to a table, as table or schema.table. The strictest matching entry wins.",
     {one("NAME"), {"ACCESS", Word, {}, One, {"read", "write", "none"}}}},
    {"deny-column",
     Any,
     "Columns that nothing may read or write, as table.column or schema.table.column. `*` matches any text.",
     {some("COLUMN")}},
    {"scope",
     Any,
     "Confines every use of a table to the rows where table.column equals a pinned param.",
     {one("COLUMN")},
     {{"param", Text, "The pinned param.", One}}},
    {"allow-function",
     Any,
     "Functions to allow beyond the harmless built-ins. A pattern with `*` never matches a dangerous built-in.",
     {some("NAME")}},
    {"allow-trigger", Any, "Triggers to trust without judging what they do.", {some("NAME")}},
    {"max-rows", Optional, "The most rows in a result: the default for grants, and their cap.", {limit(10000)}},
    {"max-writes",
     Optional,
     "The most rows that a call may change: the default for grants, and their cap.",
     {limit(largest_count)}},
    {"max-bytes",
     Optional,
     "The largest result. Rows past it are dropped. The default is 1 MiB.",
     {limit(largest_count)}},
    {"statement-timeout", Optional, "How long a statement may run. The default is 30s.", {duration(24)}},
    {"idempotency-window",
     Optional,
     "Gives writing tools the input idempotency_key, and remembers each key this long.",
     {duration(year_in_hours)}},
    {"max-concurrent", Optional, "Calls beyond this many at once are refused.", {limit(100000)}},
    {"pool",
     Optional,
     "The pool of database connections.",
     {},
     {{"max", Limit, "The most connections.", Optional, {}, 1, 10000},
      {"idle-timeout", Duration, "How long an unused connection stays open.", Optional, {}, 0, year_in_hours}}},
    {"redact",
     Any,
     "Masks these patterns in the text of results.",
     {{"PATTERN", Word, {}, AtLeastOne, {"email", "card", "ssn", "phone"}}}},
    {"expose-schema", Optional,
     "Adds the tools list_tables and describe_table, which show only what the policy allows."},
};

const NodeSpec wrap_nodes[] = {
    {"database",
     Optional,
     "The database of the SQL grants. Its `value` is the DSN.",
     {{"DRIVER", Word, {}, One, {"pgx", "pgx/v5", "postgres", "postgresql", "sqlite", "sqlite3", "mysql", "mariadb"}}},
     {},
     Place::Valued},
    {"can",
     Any,
     "Grants the tool VERB_RESOURCE. Under a reading verb, such as get or list, its SQL may not write.",
     {one("VERB"), one("RESOURCE")},
     {},
     Place::Grant},
    {"inherit",
     Any,
     "Merges in another guardfile, relative to this one. Its `database` is not inherited.",
     {one("PATH")}},
    {"base-url",
     Optional,
     "What the paths of HTTP grants are relative to: a URL, or a block with a `value`.",
     {{"URL"}},
     {},
     Place::Valued},
    {"auth",
     Optional,
     "How HTTP requests authenticate. Needed unless every grant is SQL.",
     {{"SCHEME", Word, {}, One, {"none", "bearer", "header-token", "query-param"}}},
     {},
     Place::Auth},
    {"header", Any, "A header for every HTTP request.", {one("NAME"), one("VALUE")}},
    {"restrict",
     Any,
     "Limits a path placeholder to these globs in every grant.",
     {one("NAME"), word("MATCHES", matches), some("GLOB")}},
    {"allow-metacharacters", Any, "Lets these path placeholders hold shell metacharacters.", {some("NAME")}},
    {"proxy", Any, "Grants one tool of another MCP server.", {one("NAME")}, {}, Place::Proxy},
};

const NodeSpec valued_nodes[] = {value_node};

const NodeSpec chain_nodes[] = {
    {"env", Any, "An environment variable.", {one("VARIABLE")}},
    {"file", Any, "A file's content without outer white space, relative to the working directory.", {one("PATH")}},
    {"literal", Any, "The value itself.", {one("VALUE")}},
    {"oauth2", Any, "An access token of that `oauth2-client`.", {one("CLIENT")}},
    {any_name, Any, "Another runtime's provider, which never gives a value here.", {one("ADDRESS")}},
};

const NodeSpec grant_nodes[] = {
    {"sql", Optional, "Makes this a SQL grant.", {}, {}, Place::Sql},
    describe_node,
    {"fail-when", Optional, "A JMESPath test of the result. The call fails where it holds.", {one("EXPRESSION")}},
    {"returns",
     Any,
     "Keeps only these top-level keys of the result, as names or a block of fields.",
     {{"KEY", Text, {}, Any}},
     {},
     Place::Fields},
    {"path", Optional, "The path of the request. Each {name} is a required input.", {one("PATH")}},
    {"method",
     Optional,
     "The HTTP method, where the verb does not imply it. DELETE marks any tool destructive.",
     {one("METHOD")}},
    {"query",
     Any,
     "Inputs sent in the query string, as names or a block.",
     {{"NAME", Text, {}, Any}},
     {wire_name},
     Place::Query},
    {"body", Any, "Inputs sent in the JSON body, as names or a block.", {{"NAME", Text, {}, Any}}, {}, Place::Body},
    {"set", Any, "Fixed keys of the JSON body.", {}, {{any_name, Anything, "A key and its value."}}, Place::Fixed},
    {"raw-response", Optional, "Passes the response on without decoding it as JSON."},
    {"graphql", Optional, "Makes this a GraphQL grant.", {}, {}, Place::Graphql},
};

const NodeSpec sql_nodes[] = {
    {"param",
     Any,
     "An input of the tool. The nth param binds the nth placeholder.",
     {one("NAME")},
     {{"type", Word, "Its JSON type. An array binds as one value.", One, scalars_or_array},
      required,
      minimum,
      maximum,
      described,
      extension({"default", Anything, "What is bound when the caller leaves it out."}),
      extension({"max-length", Integer, "The most characters in a string.", Optional, {}, 0, largest_count}),
      extension({"format", Word, "The form that a string must have.", Optional, formats}),
      extension({"items", Word, "The type of each item of an array. The other constraints then apply to each item.",
                 Optional, scalars}),
      extension(min_items),
      extension(max_items)},
     Place::Param},
    {"statement", One, "One query or write, with placeholders for the params.", {one("SQL", AnyText)}},
    {"max-rows", Optional, "The most rows in the result. The default is 200.", {limit(10000, QuotedLimit)}},
    {"max-writes",
     Optional,
     "The most rows that a call may change before it is rolled back. The default is 1.",
     {limit(largest_count)},
     {},
     Place::Nowhere,
     true},
};

const NodeSpec param_nodes[] = {
    {"one-of", Optional, "The only values allowed.", {some("VALUE", Anything)}, {}, Place::Nowhere, true},
    {"value",
     Optional,
     "Pins the param: the runtime supplies it, and callers neither see nor set it.",
     value_node.arguments,
     {},
     Place::Chain,
     true},
};

const NodeSpec auth_nodes[] = {
    counted(value_node, Optional),
    {"header", Optional, "For header-token: the header that carries the value.", {one("NAME")}},
    {"prefix", Optional, "For header-token: text to put before the value.", {one("TEXT", AnyText)}},
    {"param", Any, "For query-param: a query parameter that carries a credential.", {one("NAME")}, {}, Place::Valued},
};

const ValueSpec encode{
    "encode", Word, "How a list is spelt: a=1&a=2, or a[]=1&a[]=2.", Optional, {"repeat", "brackets"}};

const NodeSpec query_nodes[] = {
    {"field",
     Any,
     "One input of the stated type.",
     {one("NAME")},
     {{"type", Word, "Its JSON type.", One, scalars_or_array},
      required,
      wire_name,
      minimum,
      maximum,
      query_items,
      min_items,
      max_items,
      encode}},
    {"array",
     Any,
     "An input that is a list.",
     {one("NAME")},
     {query_items, required, wire_name, min_items, max_items, encode}},
    {"mutually-exclusive", Any, "A call may give at most one of these query inputs.", {one("NAME"), some("NAME")}},
};

const NodeSpec body_nodes[] = {
    field_node,
    array_node,
    object_node,
    {"map",
     Any,
     "Copies a required nested input, such as a.b, to a key of the body.",
     {one("SOURCE")},
     {{"to", Text, "The key.", One},
      {"type", Word, "Its JSON type. The default is string.", Optional, json_types},
      {"items", Word, "The type of each item of an array.", Optional, scalars_or_any}}},
};

const NodeSpec fields_nodes[] = {field_node, array_node, object_node};

const NodeSpec object_nodes[] = {
    field_node,
    array_node,
    object_node,
    {"entry",
     Optional,
     "The shape of every value of a keyed object: a type, or a block with a `variant`.",
     {},
     {{"type", Word, "Its JSON type.", Optional, json_types}, required, body_items, raw, keyed, min_items, max_items},
     Place::Entry},
};

const NodeSpec entry_nodes[] = {{"variant",
                                 One,
                                 "One of several shapes.",
                                 {},
                                 {{"on", Text, "The field whose value picks the case.", One}},
                                 Place::Variant}};
const NodeSpec variant_nodes[] = {
    {"case", AtLeastOne, "The fields that go with this value.", {one("VALUE")}, {}, Place::Fields}};
const NodeSpec fixed_nodes[] = {{any_name,
                                 Any,
                                 "A key with one value, a list of values, or a block of keys.",
                                 {{"VALUE", Anything, {}, Any}},
                                 {},
                                 Place::Fixed}};

const NodeSpec graphql_nodes[] = {
    {"document",
     One,
     "One operation, and after it any fragments. Its variables are the tool's inputs.",
     {one("GRAPHQL")}},
    {"variable",
     Any,
     "Says more about a variable of the document.",
     {one("NAME")},
     {{"type", Word, "The JSON type of a custom GraphQL type.", Optional, json_types},
      described,
      minimum,
      maximum,
      min_items,
      max_items}},
};

const NodeSpec proxy_nodes[] = {
    {"upstream", One, "The server and the tool to call.", {one("SERVER"), one("TOOL")}},
    {"allow",
     Any,
     "Lets a call through only if this part of it matches.",
     {word("SELECTOR", request_selectors), word("MATCHES", matches), some("REGEX")}},
    {"deny",
     Any,
     "Refuses a call if this part of it matches.",
     {word("SELECTOR", request_selectors), word("MATCHES", matches), some("REGEX")}},
    {"post-call",
     Any,
     "Tests this part of the answer.",
     {{"SELECTOR", Word, {}, One, {"url", "content", "text", "state"}}, word("MATCHES", matches), some("REGEX")}},
    describe_node,
};

const NodeSpec instructions_nodes[] = {text_node};

const NodeSpec resource_nodes[] = {
    text_node,
    description_node,
    {"audience", Optional, "Whom it is meant for.", {{"ROLE", Word, {}, AtLeastOne, {"assistant", "user"}}}},
};

const NodeSpec prompt_nodes[] = {
    text_node,
    description_node,
    {"argument",
     Any,
     "Fills {NAME} in the text.",
     {one("NAME")},
     {{"description", AnyText, "What it is for."}, titled, required}},
};

const NodeSpec app_nodes[] = {
    {"tool",
     AtLeastOne,
     "A tool that the app belongs to.",
     {one("TOOL")},
     {{"visibility", Text, "Who may call it: \"model\", \"app\" or \"model app\"."}}},
    description_node,
    {"csp", Any, "The origins that the page may use.", {}, {}, Place::Csp},
    {"permission",
     Any,
     "What the page asks the browser for.",
     {{"PERMISSION", Word, {}, AtLeastOne, {"camera", "microphone", "geolocation", "clipboardWrite"}}}},
};

const NodeSpec csp_nodes[] = {
    {"connect", Any, "For requests from scripts.", {some("ORIGIN")}},
    {"resource", Any, "For scripts, styles, images and fonts.", {some("ORIGIN")}},
    {"frame", Any, "For nested frames.", {some("ORIGIN")}},
    {"base-uri", Any, "For the page's base URI.", {some("ORIGIN")}},
};

const NodeSpec rate_limit_nodes[] = {
    {"store",
     Optional,
     "Shares the budget between processes.",
     {{"KIND", Word, {}, One, {"redis"}}, {"PROVIDER", Word, {}, One, {"env", "literal"}}, one("ADDRESS")}},
    {"bucket", Optional, "The budget's key in the store.", {one("KEY")}},
};

const NodeSpec withhold_nodes[] = {
    {"reason", One, "Why the tool is not offered.", {one("TEXT")}},
    {"alternative", Optional, "The tool to use instead.", {one("TOOL")}},
};

const NodeSpec pin_nodes[] = {
    {"query",
     AtLeastOne,
     "A query parameter and the source of its value.",
     {one("NAME"), word("PROVIDER", providers), one("ADDRESS")},
     {{"from", Text, "With \"query:KEY\", the source is a URL and the value is that key of it."}}},
};

const NodeSpec oauth2_client_nodes[] = {
    {"token-url", One, "Where tokens come from: https, or http on this machine.", {one("URL")}},
    {"client-id", One, "The client's id.", {one("ID")}},
    {"client-secret", One, "The source of the client's secret.", {word("PROVIDER", local_providers), one("ADDRESS")}},
    {"scope", Any, "Scopes to ask for.", {some("SCOPE")}},
    {"auth-style",
     Optional,
     "How the secret is sent. The default is basic.",
     {{"STYLE", Word, {}, One, {"basic", "post"}}}},
};

const BlockSpec blocks[] = {
    {Place::File, "at the top level", file_nodes},
    {Place::Policy, "in `policy`", policy_nodes},
    {Place::Wrap, "in `wrap`", wrap_nodes},
    {Place::Valued, "in `database`, `base-url` or a `param` of `auth`", valued_nodes},
    {Place::Chain, "in `value`", chain_nodes},
    {Place::Grant, "in `can`", grant_nodes},
    {Place::Sql, "in `sql`", sql_nodes},
    {Place::Param, "in `param`", param_nodes},
    {Place::Auth, "in `auth`", auth_nodes},
    {Place::Query, "in `query`", query_nodes},
    {Place::Body, "in `body`", body_nodes},
    {Place::Fields, "in `returns` or `case`", fields_nodes},
    {Place::Object, "in `object`", object_nodes},
    {Place::Entry, "in `entry`", entry_nodes},
    {Place::Variant, "in `variant`", variant_nodes},
    {Place::Fixed, "in `set`", fixed_nodes},
    {Place::Graphql, "in `graphql`", graphql_nodes},
    {Place::Proxy, "in `proxy`", proxy_nodes},
    {Place::Instructions, "in `instructions`", instructions_nodes},
    {Place::Resource, "in `resource`", resource_nodes},
    {Place::Prompt, "in `prompt`", prompt_nodes},
    {Place::App, "in `app`", app_nodes},
    {Place::Csp, "in `csp`", csp_nodes},
    {Place::RateLimit, "in `rate-limit`", rate_limit_nodes},
    {Place::Withhold, "in `withhold`", withhold_nodes},
    {Place::Pin, "in `pin`", pin_nodes},
    {Place::Oauth2Client, "in `oauth2-client`", oauth2_client_nodes},
};
static_assert(std::size(blocks) == static_cast<size_t>(Place::Nowhere));

}  // namespace

std::span<const BlockSpec> all_blocks() { return blocks; }

}  // namespace guard::guardfile
