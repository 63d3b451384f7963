#include "grammar/guardfile/http.h"

#include <algorithm>
#include <set>

#include "grammar/guardfile/fields.h"
#include "grammar/guardfile/graphql.h"
#include "grammar/guardfile/jmespath.h"
#include "grammar/guardfile/scalars.h"
#include "grammar/guardfile/shape.h"
#include "src/base/text.h"

namespace guard::guardfile {
namespace {

// In lower case; empty for a verb that implies none.
std::string_view method_of_verb(std::string_view verb) {
  if (is_one_of(verb, {"get", "view", "list", "search"}) || verb.starts_with("list-")) return "get";
  if (is_one_of(verb, {"create", "add", "comment", "pin"}) || verb.starts_with("create-on-")) return "post";
  if (is_one_of(verb, {"edit", "close", "reopen", "archive", "unarchive"})) return "patch";
  if (is_one_of(verb, {"delete", "remove"})) return "delete";
  return verb == "set" ? "put" : "";
}

void check_names_or_block(Node node, Reporter& report) {
  const bool one_form = node.argument(0) ? !node.has_block() : !node.children().empty();
  if (one_form || node.damaged()) return;
  report(rule::malformed_node, node.head(), "`{}` takes either names or a block that is not empty", node.name());
}

bool is_mapping_key(std::string_view key) {
  return !key.empty() && std::ranges::all_of(key, [](char c) { return is_word_character(c) || c == '-'; });
}

class HttpReader {
 public:
  HttpReader(Grant& grant, Reporter& report) : grant_(grant), node_(grant.node), report_(report) {}

  void run() {
    const Node graphql = node_.child("graphql");
    grant_.kind = graphql ? GrantKind::Graphql : GrantKind::Http;
    read_path();
    check_method(graphql);
    for (const Node node : node_.children()) {
      if (graphql && is_one_of(node.name(), {"body", "set"})) {
        report_(rule::conflict, node.name_location(), "a GraphQL grant cannot have `{}`", node.name());
      } else if (node.name() == "query") {
        read_query(node);
      } else if (node.name() == "body") {
        read_body(node);
      } else if (node.name() == "set") {
        read_set(node);
      }
    }
    for (const Located<std::string_view>& variable : read_graphql(graphql, report_)) {
      add_input({kdl::Kind::String, variable.value, variable.location}, InputKind::Variable);
    }
    check_exclusions();
    check_mappings();
  }

 private:
  void add_input(const Value& name, InputKind kind) {
    if (inputs_.add(name)) grant_.inputs.push_back({name.text, kind});
  }

  void read_path() {
    const Node path = node_.child("path");
    if (!path && !node_.damaged() && !node_.document().misshapen) {
      // An unknown child is reported already, and may be the misspelt one.
      for (const Node child : node_.children()) {
        if (find_node(Place::Grant, child.name()) == nullptr) return;
      }
      report_(rule::malformed_node, node_.head(), "a grant needs `sql` or `path` in its block");
    }
    std::string_view rest = first_text(path);
    while (true) {
      const size_t close = rest.find('}', rest.find('{'));
      if (close == std::string_view::npos) return;
      const size_t open = rest.rfind('{', close);
      const std::string_view name = rest.substr(open + 1, close - open - 1);
      if (!name.empty() && !inputs_.find(name))
        add_input({kdl::Kind::String, name, path.argument(0).location}, InputKind::Path);
      rest.remove_prefix(close + 1);
    }
  }

  void check_method(Node graphql) {
    const Value stated = node_.child("method").argument(0);
    const Value verb = node_.argument(0);
    const std::string method = stated ? ascii_lower(trim(stated.text)) : std::string(method_of_verb(verb.text));
    if (stated && !is_one_of(method, {"get", "post", "put", "patch", "delete", "head"})) {
      if (text_of(stated).empty()) return;
      report_(rule::invalid_value, stated.location, "`method` takes GET, POST, PUT, PATCH, DELETE or HEAD");
    } else if (method.empty() && verb && node_.child("path")) {
      report_(rule::implicit_default, verb.location, "the verb {} implies no method, so the request is a POST",
              shown(verb.text))
          .help(R"(state it: `method "POST"`)");
    } else if (graphql && !method.empty() && method != "post") {
      report_(rule::conflict, stated ? stated.location : node_.head(), "a GraphQL grant must use POST")
          .help(R"(state it: `method "POST"`)");
    }
  }

  void add_query_input(const Value& name, const Value& wire_name) {
    if (wire_name && wire_name.text == name.text) {
      report_(rule::invalid_value, wire_name.location, "`upstream` must differ from the input's own name");
    }
    const bool repeated = static_cast<bool>(inputs_.find(name.text));
    add_input(name, InputKind::Query);
    if (!repeated) wire_names_.add(wire_name ? wire_name : name);
    if (wire_name) grant_.inputs.push_back({wire_name.text, InputKind::WireName});
  }

  void read_query(Node query) {
    check_names_or_block(query, report_);
    const std::vector<Value> names = query.arguments();
    if (names.size() != 1) refuse_properties(query, {"upstream"}, "a `query` with exactly one name", report_);
    for (const Value& name : names) add_query_input(name, names.size() == 1 ? query.property("upstream") : Value{});
    for (const Node node : query.children()) {
      if (node.name() == "mutually-exclusive") exclusions_.push_back(node);
      if (!is_one_of(node.name(), {"field", "array"})) continue;
      add_query_input(node.argument(0), node.property("upstream"));
      check_query_field(node, report_);
    }
  }

  void check_exclusions() {
    std::set<std::string_view> declared;
    for (const Input& input : grant_.inputs) {
      if (input.kind == InputKind::Query) declared.insert(input.name);
    }
    std::set<std::set<std::string_view>> groups;
    for (const Node node : exclusions_) {
      std::set<std::string_view> group;
      for (const Value& name : node.arguments()) {
        if (!group.insert(name.text).second) report_repeat("the input", name.text, name.location, {}, report_);
        if (!declared.contains(name.text)) {
          report_(rule::invalid_value, name.location, "{} is not a query input of this grant", shown(name.text));
        }
      }
      if (!groups.insert(group).second) report_(rule::repeated, node.head(), "this list is given twice");
    }
  }

  void read_body(Node body) {
    check_names_or_block(body, report_);
    for (const Value& name : body.arguments()) add_body_input(name);
    for (const Node node : body.children()) {
      if (node.name() == "map") mappings_.push_back(node);
      if (!is_body_field(node)) continue;
      add_body_input(node.argument(0));
      check_body_field(node, report_);
    }
  }

  void add_body_input(const Value& name) {
    if (!first_body_field_) first_body_field_ = name.location;
    add_input(name, InputKind::Body);
  }

  void read_set(Node set) {
    bool has_key = !set.children().empty();
    for (const auto& [key, value] : set.entries()) {
      has_key = has_key || key;
      fixed_keys_.add(key);
    }
    check_fixed_keys(set, fixed_keys_, report_);
    if (!has_key && !set.damaged()) report_(rule::malformed_node, set.head(), "`set` needs at least one key");
  }

  void check_mappings() {
    if (first_body_field_ && !mappings_.empty()) {
      report_conflict(mappings_.front().head(), first_body_field_, "a body has fields or mappings, not both", report_);
    }
    UniqueNames sources("the source", report_);
    UniqueNames targets("the target", report_);
    std::set<std::string_view> roots;
    for (const Node map : mappings_) {
      if (map.property("type").text != "array") refuse_properties(map, {"items"}, R"(type="array")", report_);
      const Value source = map.argument(0);
      const Value target = map.property("to");
      if (text_of(source).empty() || text_of(target).empty()) continue;
      const auto segments = split(source.text, '.');
      if (!std::ranges::all_of(segments, is_mapping_key) || !is_mapping_key(target.text)) {
        report_(rule::invalid_value, is_mapping_key(target.text) ? source.location : target.location,
                "the keys of a mapping are made of letters, digits, `_` and `-`");
      }
      sources.add(source);
      targets.add(target);
      grant_.inputs.push_back({target.text, InputKind::MappingTarget});
      if (roots.insert(segments[0]).second)
        add_input({kdl::Kind::String, segments[0], source.location}, InputKind::MappingRoot);
      if (const Location fixed = fixed_keys_.find(target.text)) {
        report_conflict(fixed, target.location, "one key of the body is both fixed and mapped", report_);
      }
    }
    for (const Node map : mappings_) check_not_nested(map.argument(0), sources);
  }

  void check_not_nested(const Value& source, const UniqueNames& sources) {
    constexpr size_t longest = 4096;  // keeps the search of each prefix quick
    if (source.text.size() > longest) {
      report_(rule::invalid_value, source.location, "a mapping's source is limited to {} bytes", longest);
      return;
    }
    for (size_t dot = source.text.find('.'); dot != std::string_view::npos; dot = source.text.find('.', dot + 1)) {
      if (const Location outer = sources.find(source.text.substr(0, dot))) {
        report_conflict(source.location, outer, "one mapping's source lies inside another's", report_);
      }
    }
  }

  Grant& grant_;
  Node node_;
  Reporter& report_;
  UniqueNames inputs_{"the input", report_};
  UniqueNames wire_names_{"the query parameter", report_};
  UniqueNames fixed_keys_{"the key", report_};
  std::vector<Node> exclusions_;
  std::vector<Node> mappings_;
  Location first_body_field_;
};

void check_expression(Node fail_when, Reporter& report) {
  const Value value = fail_when.argument(0);
  if (text_of(value).empty() || fail_when.damaged()) return;
  const EmbeddedText expression = fail_when.document().embedded(value);
  const JmespathReading reading = read_jmespath(expression.text);
  if (reading.fault) {
    report(rule::invalid_value, expression.locate(*reading.fault), "this is not valid JMESPath");
    return;
  }
  for (const Span name : reading.unknown_functions) {
    report(rule::failing_tool, expression.locate(name), "JMESPath has no function {}, so every call fails",
           shown(expression.text.substr(name.begin, name.size())));
  }
}

}  // namespace

void read_http_grant(Grant& grant, Reporter& report) { HttpReader(grant, report).run(); }

std::vector<Value> returned_keys(Node returns) {
  std::vector<Value> keys = returns.arguments();
  for (const Node field : returns.children()) keys.push_back(field.argument(0));
  return keys;
}

void check_result_handling(Node grant, Reporter& report) {
  const Node raw = grant.child("raw-response");
  UniqueNames keys("the key", report);
  for (const Node node : grant.children()) {
    if (node.name() == "fail-when") {
      check_expression(node, report);
    } else if (node.name() == "returns") {
      check_names_or_block(node, report);
      for (const Value& key : returned_keys(node)) keys.add(key);
      for (const Node field : node.children()) check_body_field(field, report);
    } else {
      continue;
    }
    if (!raw) continue;
    report_conflict(node.name_location(), raw.name_location(),
                    fmt::format("a raw response is not decoded, so `{}` cannot apply", node.name()), report);
  }
}

}  // namespace guard::guardfile
