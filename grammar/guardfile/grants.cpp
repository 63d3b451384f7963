#include "grammar/guardfile/grants.h"

#include <algorithm>

#include "grammar/guardfile/http.h"
#include "grammar/guardfile/params.h"
#include "grammar/guardfile/scalars.h"
#include "grammar/guardfile/shape.h"
#include "src/base/parallel.h"
#include "src/base/text.h"

namespace guard::guardfile {
namespace {

bool is_reading_verb(std::string_view verb) {
  const std::string lower = ascii_lower(verb);
  return lower.starts_with("list-") || is_one_of(lower, {"get", "view", "list", "search", "find", "count", "read",
                                                         "show", "fetch", "lookup", "describe", "query", "select"});
}

// umbra expands its boolean shorthand by replacing text in the whole file.
void check_for_rewriting(const Value& statement, Reporter& report) {
  const std::string_view spelling = statement.location.text();
  for (size_t at = spelling.find('='); at != std::string_view::npos; at = spelling.find('=', at + 1)) {
    const std::string_view before = spelling.substr(0, at);
    const std::string_view after = spelling.substr(at + 1);
    if (!after.starts_with("true") && !after.starts_with("false")) continue;
    if (!before.ends_with("required") && !before.ends_with("raw") && !before.ends_with("keyed")) continue;
    const auto offset = static_cast<uint32_t>(statement.location.span.begin + at);
    const Location equals{statement.location.source, {offset, offset + 1}};
    report(rule::rewritten_statement, equals, "umbra would put a `#` after this `=`, and so break the statement")
        .fix("put spaces around `=`", equals, " = ", false);
  }
}

void check_param_names(const std::vector<Param>& params, Reporter& report) {
  constexpr size_t few = 16;  // for which comparing each pair is quicker than hashing
  bool may_repeat = params.size() > few;
  for (size_t i = 0; i < params.size() && !may_repeat; ++i) {
    for (size_t j = 0; j < i; ++j) may_repeat = may_repeat || params[i].name == params[j].name;
  }
  if (!may_repeat) return;
  UniqueNames names("the param", report);
  for (const Param& param : params) {
    if (!param.name.empty()) names.add(std::string(param.name), param.location);
  }
}

void read_sql(Node block, SqlGrant& sql, const UniqueNames& clients, Reporter& report) {
  size_t params = 0;
  for (const Node node : block.children()) params += node.name() == "param" ? 1 : 0;
  sql.params.reserve(params);
  for (const Node node : block.children()) {
    const std::string_view name = node.name();
    if (name == "param") {
      sql.params.push_back(read_param(node, clients, report));
    } else if (name == "max-rows") {
      sql.max_rows = stated_count(node.argument(0));
    } else if (name == "max-writes") {
      sql.max_writes = stated_count(node.argument(0));
    } else if (name == "statement" && !sql.statement.location && !node.damaged()) {
      const Value text = node.argument(0);
      // An empty one is left to the SQL grammar to refuse.
      if (!text.is_string() || node.argument(1)) continue;
      sql.statement = node.document().embedded(text);
      check_for_rewriting(text, report);
    }
  }
  check_param_names(sql.params, report);
}

void check_beside_sql(Node node, Reporter& report) {
  const std::string_view name = node.name();
  if (is_one_of(name, {"path", "query", "body", "set", "raw-response", "graphql"})) {
    report(rule::conflict, node.name_location(), "a SQL grant cannot have `{}`", name);
  } else if (name == "method" && !first_text(node).empty() && !equal_ignoring_ascii_case(first_text(node), "DELETE")) {
    report(rule::ineffective_guard, node.head(), "only `method \"DELETE\"` means anything on a SQL grant")
        .help("remove it: the verb decides whether the statement may write");
  } else if (name == "returns") {
    for (const Value& key : returned_keys(node)) {
      if (key.is_string() && !is_one_of(key.text, {"rows", "columns", "truncated", "rows_affected"})) {
        report(rule::ineffective_guard, key.location, "a SQL result has no key {}", shown(key.text))
            .help(
                "`returns` picks among `rows`, `columns`, `truncated` and `rows_affected`; pick columns in the "
                "statement");
      }
    }
  }
}

void read_can(Grant& grant, SqlGrant& sql, const UniqueNames& clients, Reporter& report) {
  const Node node = grant.node;
  const Value verb = node.argument(0);
  const std::string_view resource = text_of(node.argument(1));
  if (!text_of(verb).empty() && !resource.empty()) {
    grant.tool.append(verb.text).append("_").append(resource);
    check_tool_name(grant.tool, node.head(), report);
  }
  Node block;
  bool has_more = false;
  for (const Node child : node.children()) {
    if (child.name() == "sql") {
      if (!block) block = child;
    } else if (child.name() == "describe") {
      sql.description = first_text(child);
    } else {
      has_more = true;
    }
  }
  grant.destructive = equal_ignoring_ascii_case(verb.text, "delete") ||
                      (has_more && equal_ignoring_ascii_case(first_text(node.child("method")), "DELETE"));
  if (has_more) check_result_handling(node, report);
  if (!block) {
    read_http_grant(grant, report);
    return;
  }
  if (has_more) {
    for (const Node child : node.children()) check_beside_sql(child, report);
  }
  sql.tool = grant.tool;
  sql.location = node.head();
  sql.verb = {name_in(verb, report), verb ? verb.location : node.name_location()};
  sql.reading_verb = is_reading_verb(verb.text);
  sql.marked_destructive = grant.destructive;
  read_sql(block, sql, clients, report);
  grant.plain = !has_more && std::ranges::none_of(sql.params, &Param::pinned);
}

void read_grant(Grant& grant, SqlGrant& sql, const UniqueNames& clients, Reporter& report) {
  check_shape(grant.node, *find_node(Place::Wrap, grant.node.name()), report);
  if (grant.node.name() == "can") {
    read_can(grant, sql, clients, report);
    return;
  }
  grant.kind = GrantKind::Proxy;
  if (first_text(grant.node).empty()) return;
  grant.tool = fmt::format("{}_mcp", first_text(grant.node));
  check_tool_name(grant.tool, grant.node.head(), report);
}

}  // namespace

std::vector<Input> Grant::all_inputs() const {
  std::vector<Input> all = inputs;
  for (const Node param : node.child("sql").children("param")) all.push_back({first_text(param), InputKind::Param});
  return all;
}

bool Grant::has_input(std::string_view name, std::initializer_list<InputKind> kinds) const {
  return std::ranges::any_of(all_inputs(), [&](const Input& input) {
    return input.name == name && std::ranges::find(kinds, input.kind) != kinds.end();
  });
}

void check_tool_name(std::string_view name, Location location, Reporter& report) {
  constexpr size_t longest = 128;
  const auto allowed = [](char c) { return is_word_character(c) || c == '-' || c == '.'; };
  if (name.size() <= longest && std::ranges::all_of(name, allowed)) return;
  report(rule::invalid_value, location, "{} cannot be the name of a tool", shown(name))
      .help(fmt::format("use up to {} ASCII letters, digits, `_`, `-` and `.`", longest));
}

std::vector<Grant> read_grants(std::span<const Node> nodes, const UniqueNames& clients, Guardfile& guardfile,
                               Reporter& report) {
  std::vector<Grant> grants;
  grants.reserve(nodes.size());
  for (const Node node : nodes) grants.push_back({.node = node});
  LargeArray<SqlGrant>& sql = guardfile.grants;
  sql.resize(grants.size());

  // A few large runs, each with its own findings, keep the order stable.
  const size_t run_size = std::max<size_t>(512, grants.size() / 16);
  std::vector<Reporter> reports((grants.size() + run_size - 1) / run_size);
  parallel_for(reports.size(), 1, [&](size_t run) {
    for (size_t i = run * run_size; i < std::min(grants.size(), (run + 1) * run_size); ++i) {
      read_grant(grants[i], sql[i], clients, reports[run]);
    }
  });
  for (Reporter& run : reports) report.take(std::move(run));

  size_t kept = 0;
  for (size_t i = 0; i < grants.size(); ++i) {
    if (grants[i].kind != GrantKind::Sql) guardfile.other_tools.push_back({grants[i].tool, grants[i].node.head()});
    if (!sql[i].statement.location) continue;
    if (kept != i) sql[kept] = std::move(sql[i]);
    grants[i].sql = &sql[kept++];
  }
  sql.resize(kept);
  return grants;
}

}  // namespace guard::guardfile
