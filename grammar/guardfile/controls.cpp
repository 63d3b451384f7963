#include "grammar/guardfile/controls.h"

#include <algorithm>
#include <array>

#include "grammar/guardfile/scalars.h"
#include "grammar/kdl/quoting.h"
#include "src/base/files.h"
#include "src/base/text.h"

namespace guard::guardfile {
namespace {

using Parts = std::vector<std::string>;

// Other quotes, a list in one string or a LIKE pattern would make a denial that matches nothing.
bool is_plain(std::string_view part) {
  const auto holds = [&](std::string_view mark) { return part.find(mark) != std::string_view::npos; };
  return trim(part) == part && part.find_first_of(",;'\"`()[]%?") == std::string_view::npos &&
         std::ranges::none_of(std::array{"\u2018", "\u2019", "\u201C", "\u201D"}, holds);
}

// The parts of a dotted name, folded, each bare or in SQL's quotes. None where one could never match a name.
Parts parts_of(std::string_view name) {
  Parts parts;
  while (true) {
    const bool quoted = name.starts_with('"') || name.starts_with('`');
    const size_t end = quoted ? name.find(name.front(), 1) : name.find('.');
    const std::string_view part = quoted ? name.substr(1, end - 1) : name.substr(0, end);

    if (part.empty() || (quoted ? end == std::string_view::npos : !is_plain(part))) return {};
    parts.push_back(fold_name(part));
    name.remove_prefix(part.size() + (quoted ? 2 : 0));
    if (name.empty()) return parts;
    if (!name.starts_with('.')) return {};
    name.remove_prefix(1);
  }
}

Access access_named(std::string_view name) {
  return name == "write" ? Access::Write : name == "read" ? Access::Read : Access::None;
}

std::optional<Located<std::chrono::milliseconds>> stated_duration(const Value& value) {
  const auto duration = duration_in(text_of(value));
  if (!duration) return std::nullopt;
  return Located<std::chrono::milliseconds>{std::chrono::ceil<std::chrono::milliseconds>(*duration), value.location};
}

class PolicyReader {
 public:
  PolicyReader(Policy& policy, Reporter& report) : policy_(policy), report_(report) {}

  void read(Node node) {
    const std::string_view name = node.name();
    const Value first = node.argument(0);
    PolicyLimits& limits = policy_.limits;
    if (name == "default-access") {
      policy_.default_access = {first.text == "none" ? Access::None : Access::Read, node.head()};
    } else if (name == "table") {
      read_table(node);
    } else if (name == "deny-column") {
      for (const Value& value : node.arguments()) {
        if (auto column = column_named(value)) policy_.denied_columns.push_back(std::move(*column));
      }
    } else if (name == "scope") {
      read_scope(node);
    } else if (name == "allow-function") {
      read_names(node, policy_.allowed_functions);
    } else if (name == "allow-trigger") {
      read_names(node, policy_.allowed_triggers);
    } else if (name == "max-rows") {
      limits.max_rows = stated_count(first);
    } else if (name == "max-writes") {
      limits.max_writes = stated_count(first);
    } else if (name == "max-bytes") {
      if (const auto bytes = count_of(first)) limits.max_bytes = {*bytes, first.location};
    } else if (name == "statement-timeout") {
      limits.statement_timeout = stated_duration(first);
    } else if (name == "idempotency-window") {
      limits.idempotency_window = stated_duration(first);
    } else if (name == "max-concurrent") {
      limits.max_concurrent = stated_count(first);
    } else if (name == "pool") {
      limits.pool_max = stated_count(node.property("max"));
      limits.pool_idle_timeout = stated_duration(node.property("idle-timeout"));
    } else if (name == "redact") {
      read_redactions(node);
    } else if (name == "expose-schema") {
      policy_.expose_schema = true;
    }
  }

 private:
  // A name of `size` parts, or of one more with its schema. The schema comes first, and may be empty.
  Parts qualified(const Value& value, size_t size, std::string_view form) {
    if (name_in(value, report_).empty()) return {};
    Parts parts = parts_of(value.text);
    if (parts.size() == size) parts.insert(parts.begin(), "");
    if (parts.size() == size + 1) return parts;
    Finding finding = report_(rule::invalid_value, value.location, "{} is not of the form `{}` or `schema.{}`",
                              shown(value.text), form, form);
    if (parts.size() == 1) {
      const std::string everywhere = kdl::quote(fmt::format("*.{}", value.text));
      finding.fix(fmt::format("for that column of every table, write `{}`", everywhere), value.location, everywhere,
                  false);
    }
    return {};
  }

  std::optional<ColumnEntry> column_named(const Value& value) {
    const Parts parts = qualified(value, 2, "table.column");
    if (parts.empty()) return std::nullopt;
    return ColumnEntry{{parts[0], parts[1]}, parts[2], value.location};
  }

  void read_table(Node node) {
    const Parts parts = qualified(node.argument(0), 1, "table");
    const std::string_view access = node.argument(1).text;
    if (parts.empty() || !is_one_of(access, {"read", "write", "none"})) return;
    const auto is_any = [](const std::string& part) { return part.find_first_not_of('*') == std::string::npos; };
    if (access == "write" && std::ranges::all_of(parts, is_any)) {
      report_(rule::invalid_value, node.argument(0).location, "a policy cannot make every table writable")
          .help("name the tables that may be written");
    }
    policy_.tables.push_back({{parts[0], parts[1]}, access_named(access), node.head()});
  }

  void read_scope(Node node) {
    auto column = column_named(node.argument(0));
    const std::string_view param = name_in(node.property("param"), report_);
    if (!column || param.empty()) return;
    if (is_pattern(column->column)) {
      report_(rule::invalid_value, column->location, "`scope` needs one column, not a pattern");
      return;
    }
    policy_.scopes.push_back({std::move(*column), std::string(param)});
  }

  void read_names(Node node, std::vector<NameEntry>& entries) {
    for (const Value& value : node.arguments()) {
      const Parts parts = qualified(value, 1, "name");
      if (!parts.empty()) entries.push_back({parts[0].empty() ? parts[1] : parts[0] + "." + parts[1], value.location});
    }
  }

  void read_redactions(Node node) {
    constexpr std::array<std::string_view, 4> names = {"email", "card", "ssn", "phone"};  // in the order of Redaction
    for (const Value& value : node.arguments()) {
      const auto* known = std::ranges::find(names, value.text);
      if (known != names.end()) policy_.redactions.push_back(static_cast<Redaction>(known - names.begin()));
    }
  }

  Policy& policy_;
  Reporter& report_;
};

}  // namespace

Controls controls_among(std::span<const Node> nodes, Reporter& report) {
  Controls controls;
  UniqueNames paths("the path", report);
  for (const Node node : nodes) {
    if (node.name() == "policy") {
      if (!node.has_block()) report(rule::malformed_node, node.head(), "`policy` needs a block");
      // A second one in a file is an error. It joins the first, so that thousands do not slow every statement.
      if (controls.policies.empty() || controls.policies.back().location.source != node.document().source) {
        controls.policies.push_back({.location = node.name_location()});
      }
      PolicyReader reader(controls.policies.back(), report);
      for (const Node child : node.children()) reader.read(child);
    } else if (node.name() == "schema" && !node.damaged()) {
      for (const Value& value : node.arguments()) {
        if (text_of(value).empty()) continue;
        std::string path = path_beside(*value.location.source, value.text);
        // A base and its child often name the same schema, which must not be replayed twice.
        if (paths.find(path)) continue;
        paths.add(path, value.location);
        controls.schema_paths.push_back({std::move(path), value.location});
      }
    }
  }
  return controls;
}

}  // namespace guard::guardfile
