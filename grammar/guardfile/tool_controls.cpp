#include "grammar/guardfile/tool_controls.h"

#include <algorithm>
#include <memory_resource>
#include <unordered_map>

#include "grammar/guardfile/scalars.h"
#include "grammar/guardfile/value_sources.h"

namespace guard::guardfile {
namespace {

enum class Origin : uint8_t { Granted, Schema, Info, Stub };

struct Tool {
  Origin origin = Origin::Granted;
  Node node;  // null for one that is there by default or by policy
  const Grant* grant = nullptr;

  bool is_sql() const { return origin == Origin::Schema || (grant != nullptr && grant->kind == GrantKind::Sql); }
};

class ControlReader {
 public:
  ControlReader(const Merged& merged, const UniqueNames& clients, Guardfile& guardfile, Reporter& report)
      : merged_(merged), clients_(clients), guardfile_(guardfile), report_(report) {}

  void name_tools(std::span<const Grant> grants, const PolicySet& policy) {
    tools_.reserve(grants.size() + 3);
    if (policy.exposes_schema()) {
      for (const char* name : {"list_tables", "describe_table"}) add(name, {Origin::Schema});
    }
    for (const Grant& grant : grants) {
      const Tool tool{Origin::Granted, grant.node, &grant};
      // umbra knows a proxy by its bare name.
      if (add(grant.tool, tool) && grant.kind == GrantKind::Proxy) add(first_text(grant.node), tool);
      serves_sql_ = serves_sql_ || tool.is_sql();
    }
    const auto info = std::ranges::find(merged_.siblings, "server-info", &Node::name);
    add_info_tool(info == merged_.siblings.end() ? Node{} : *info);
    for (const Node node : merged_.siblings) {
      if (node.name() != "withhold" || first_text(node).empty()) continue;
      check_tool_name(first_text(node), node.argument(0).location, report_);
      add(first_text(node), {Origin::Stub, node});
    }
  }

  void read(Node node) {
    const std::string_view name = node.name();
    if (name == "withhold") {
      read_stub(node);
    } else if (name == "app") {
      for (const Node tool : node.children("tool")) check_app_tool(tool);
    } else if (name == "rate-limit") {
      if (node.child("store") && serves_sql_) unenforced(node.child("store"));
    } else if (name == "forward-header") {
      // A call without a required header is refused.
      if (node.property("required").is_true() && serves_sql_) unenforced(node);
    } else if (is_one_of(name, {"confirm", "cache", "reject-empty", "reject-empty-argument", "pin", "extract",
                                "ignore-undeclared-arguments"})) {
      read_control(node);
    }
  }

  void check_cached_and_confirmed() {
    for (const Node cache : caches_) {
      const Location confirm = controlled_.find(fmt::format("confirm {}", first_text(cache)));
      if (!confirm) continue;
      report_(rule::conflict, cache.head(), "a cached answer would skip this tool's confirmation")
          .related("asked for here", confirm);
    }
  }

 private:
  bool add(std::string_view name, const Tool& tool) {
    if (name.empty()) return false;
    const auto [first, is_new] = tools_.try_emplace(name, tool);
    if (is_new) return true;
    const Tool& stated = tool.node ? tool : first->second;
    const Tool& other = tool.node ? first->second : tool;
    Finding finding = report_(rule::duplicate_tool, stated.node.head(), "two tools are named {}", shown(name));
    if (other.node) {
      finding.related("the other one", other.node.head()).help("rename or remove one");
    } else {
      finding.help(other.origin == Origin::Schema ? "the policy's `expose-schema` adds the other"
                                                  : "the other is the default `server-info` tool");
    }
    return false;
  }

  void add_info_tool(Node node) {
    const Value name = node.property("name");
    if (node.argument(0)) {
      refuse_properties(node, {"name"}, "a tool that is not disabled", report_);
    } else if (name) {
      check_tool_name(name.text, name.location, report_);
      add(name.text, {Origin::Info, node});
    } else {
      add("mcp_beaver_info", {Origin::Info});
    }
  }

  void unenforced(Node node) { guardfile_.unenforced_guards.push_back({std::string(node.name()), node.head()}); }

  const Tool* find(const Value& name) {
    if (text_of(name).empty()) return nullptr;
    if (const auto found = tools_.find(name.text); found != tools_.end()) return &found->second;
    if (!merged_.complete) return nullptr;
    if (name.location.source != guardfile_.location.source) {
      report_(rule::no_effect, name.location, "{} is not served here, so this inherited control is dropped",
              shown(name.text))
          .related("inherited by this", guardfile_.location);
      return nullptr;
    }
    Finding finding = report_(rule::unknown_reference, name.location, "no tool is named {}", shown(name.text));
    finding.help("a tool's name is its verb, `_` and its resource");
    constexpr size_t most_searches = 20;  // each reads every name
    if (++searches_ > most_searches) return nullptr;
    std::vector<std::string_view> names;
    for (const auto& [known, tool] : tools_) names.push_back(known);
    std::ranges::sort(names);
    finding.did_you_mean(name, names);
    return nullptr;
  }

  void read_stub(Node node) {
    const Value alternative = node.child("alternative").argument(0);
    const Tool* tool = find(alternative);
    if (tool != nullptr && tool->origin == Origin::Stub) {
      report_(rule::invalid_value, alternative.location, "the alternative is withheld too");
    }
    guardfile_.withheld.push_back({std::string(first_text(node)), std::string(first_text(node.child("reason"))),
                                   std::string(tool == nullptr ? "" : alternative.text)});
  }

  void check_app_tool(Node node) {
    const Tool* tool = find(node.argument(0));
    if (tool == nullptr) return;
    app_tools_.add(node.argument(0));
    // That hides the tool from the model.
    if (tool->is_sql() && node.property("visibility").text == "app") {
      guardfile_.unenforced_guards.push_back({"visibility", node.head()});
    }
  }

  void read_control(Node node) {
    const std::string_view name = node.name();
    const Tool* tool = find(node.argument(0));
    if (tool == nullptr) return;
    const Value field = node.property("field");
    if (!controlled_.add(fmt::format("{} {}{}{}", name, first_text(node), field ? " field=" : "", field.text),
                         node.head()))
      return;
    if (tool->grant == nullptr && (tool->origin != Origin::Schema || !is_one_of(name, {"confirm", "cache"}))) {
      report_(rule::ineffective_guard, node.head(), "`{}` does nothing on a tool that no grant declares", name);
    } else if (name == "confirm" || name == "cache" || name == "reject-empty") {
      if (tool->is_sql()) unenforced(node);
      if (name == "cache") read_cache(node, tool->grant);
      if (name == "reject-empty" && tool->is_sql()) {
        report_(rule::no_effect, node.head(), "a SQL result always has keys, so it never counts as empty");
      }
    } else if (name == "reject-empty-argument") {
      read_rejected_argument(field, *tool->grant);
    } else if (name == "pin") {
      check_pin(node, *tool->grant);
    } else if (name == "extract") {
      check_extract(node, *tool->grant);
    } else if (std::ranges::find(tool->grant->inputs, InputKind::MappingRoot, &Input::kind) ==
               tool->grant->inputs.end()) {
      report_(rule::ineffective_guard, node.head(), "`{}` applies only to a tool whose body has a `map`", name);
    }
  }

  void read_cache(Node node, const Grant* grant) {
    caches_.push_back(node);
    if (grant == nullptr) return;
    if (grant->destructive) {
      report_(rule::conflict, node.head(), "a destructive tool cannot be cached")
          .related("the tool", grant->node.head());
    } else if (grant->sql != nullptr) {
      grant->sql->cache = node.head();
    }
  }

  void read_rejected_argument(const Value& field, const Grant& grant) {
    using enum InputKind;
    if (text_of(field).empty() || grant.has_input(field.text, {Path, Query, Body, MappingRoot, MappingTarget})) return;
    if (!grant.has_input(field.text, {Variable, Param})) {
      report_(rule::unknown_reference, field.location, "{} has no input {}", shown(grant.tool), shown(field.text));
      return;
    }
    report_(rule::not_portable, field.location, "mcp-beaver will not load this for a SQL param or a GraphQL variable");
    if (grant.sql == nullptr) return;
    auto& param = *std::ranges::find(grant.sql->params, field.text, &guard::Param::name);
    if (param.pinned()) report_(rule::no_effect, field.location, "this param is pinned, so no call gives it");
    if (!param.stated_details) param.stated_details = std::make_unique<ParamDetails>();
    param.stated_details->reject_empty = true;
  }

  void check_pin(Node node, const Grant& grant) {
    if (grant.kind == GrantKind::Sql || grant.kind == GrantKind::Proxy) {
      report_(rule::ineffective_guard, node.head(),
              "`pin` fixes query parameters of HTTP requests, and this tool makes none")
          .help(R"(pin a SQL param in its own block: `param "NAME" type="string" { value env "VARIABLE" }`)");
      return;
    }
    UniqueNames names("the query parameter", report_);
    for (const Node query : node.children("query")) {
      const Value name = query.argument(0);
      if (names.add(name) && grant.has_input(name.text, {InputKind::Query, InputKind::WireName})) {
        report_(rule::conflict, name.location, "the grant lets callers set {}", shown(name.text))
            .related("the grant", grant.node.head());
      }
      if (query.argument(1).text == "oauth2") check_client_is_declared(query.argument(2), clients_, report_);
      const Value from = query.property("from");
      if (!text_of(from).empty() && (!from.text.starts_with("query:") || from.text == "query:")) {
        report_(rule::invalid_value, from.location, R"(`from` takes "query:KEY")");
      }
    }
  }

  void check_extract(Node node, const Grant& grant) {
    if (!grant.node.child("raw-response")) {
      report_(rule::conflict, node.head(), "`extract` needs a grant with `raw-response`")
          .related("the grant", grant.node.head());
    }
    const std::string_view kind = node.property("as").text;
    if (kind == "pdf-text") refuse_properties(node, {"max-items"}, R"(as="feed-entries")", report_);
    if (kind == "feed-entries") refuse_properties(node, {"max-pages"}, R"(as="pdf-text")", report_);
  }

  const Merged& merged_;
  const UniqueNames& clients_;
  Guardfile& guardfile_;
  Reporter& report_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<std::string_view, Tool> tools_{&memory_};
  UniqueNames controlled_{"the control", report_};
  UniqueNames app_tools_{"the app tool", report_};
  std::vector<Node> caches_;
  size_t searches_ = 0;
  bool serves_sql_ = false;
};

void note_unenforced_parts(const Grant& grant, std::vector<Located<std::string>>& guards) {
  for (const Node node : grant.node.children()) {
    if (node.name() == "fail-when" || node.name() == "returns")
      guards.push_back({std::string(node.name()), node.head()});
  }
  for (const Param& param : grant.sql->params) {
    const ValueChain& chain = param.details().pinned;
    if (std::ranges::find(chain, Provider::Oauth2, &ValueSource::provider) != chain.end())
      guards.push_back({"oauth2", param.location});
  }
}

void check_idempotency_key(const SqlGrant& grant, Location window, Reporter& report) {
  const auto key = std::ranges::find(grant.params, "idempotency_key", &Param::name);
  if (grant.reading_verb || key == grant.params.end()) return;
  report(rule::conflict, key->location, "`idempotency-window` already gives this tool an input of that name")
      .related("set here", window)
      .help("rename the param");
}

}  // namespace

void read_tool_controls(const Merged& merged, std::span<const Grant> grants, const UniqueNames& clients,
                        const PolicySet& policy, Guardfile& guardfile, Reporter& report) {
  ControlReader reader(merged, clients, guardfile, report);
  reader.name_tools(grants, policy);
  for (const Node node : merged.siblings) reader.read(node);
  reader.check_cached_and_confirmed();

  const auto window = policy.limits().idempotency_window;
  for (const Grant& grant : grants) {
    if (grant.sql == nullptr) continue;
    if (!grant.plain) note_unenforced_parts(grant, guardfile.unenforced_guards);
    if (window) check_idempotency_key(*grant.sql, window->location, report);
  }
}

}  // namespace guard::guardfile
