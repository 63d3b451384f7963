#include "grammar/guardfile/shape.h"

#include <array>
#include <bitset>
#include <utility>

#include "grammar/guardfile/scalars.h"
#include "grammar/kdl/numbers.h"
#include "src/base/text.h"

namespace guard::guardfile {
namespace {

// More than any block or node of the table has.
constexpr size_t most_rows = 32;

template <class Rows>
std::vector<std::string_view> names_in(const Rows& rows) {
  std::vector<std::string_view> names;
  for (const auto& row : rows) names.push_back(row.name);
  return names;
}

bool fits(const Value& value, const ValueSpec& spec) {
  switch (spec.type) {
    case Type::Text:
      return !text_of(value).empty();
    case Type::AnyText:
      return value.is_string();
    case Type::Word:
      return is_one_of(text_of(value), spec.words);
    case Type::Boolean:
      return value.kind == kdl::Kind::Boolean;
    case Type::Number:
      return number_of(value).has_value();
    case Type::Integer:
    case Type::Limit:
    case Type::QuotedLimit: {
      const auto count = count_of(value);
      return count && *count >= spec.least && *count <= spec.most && (spec.type != Type::Integer || !value.is_string());
    }
    case Type::Duration: {
      const auto duration = duration_in(text_of(value));
      return duration && *duration <= std::chrono::hours(spec.most);
    }
    case Type::Anything:
      return true;
  }
  return false;
}

void report_misfit(const Value& value, const ValueSpec& spec, std::string_view owner, Reporter& report) {
  Finding finding = report(rule::invalid_value, value.location, "`{}` takes {}", owner, expectation(spec));
  const auto offer = [&](const std::string& spelling) {
    finding.fix(fmt::format("write `{}`", spelling), value.location, spelling, false);
  };
  if (spec.type == Type::Word) {
    finding.did_you_mean(value, spec.words);
  } else if (spec.type == Type::Boolean && is_one_of(ascii_lower(value.text), {"true", "false"})) {
    offer("#" + ascii_lower(value.text));
  } else if (value.is_string() && (spec.type == Type::Number || spec.type == Type::Integer)) {
    if (kdl::number_kind(value.text) != kdl::Kind::Missing) offer(std::string(value.text));
  } else if (value.is_number() && (spec.type == Type::Text || spec.type == Type::AnyText)) {
    finding.help("put it in quotes");
  }
}

void check_value(const Value& value, const ValueSpec& spec, std::string_view owner, Reporter& report) {
  if (!fits(value, spec)) {
    report_misfit(value, spec, owner, report);
  } else if (spec.type == Type::QuotedLimit && !value.is_string()) {
    const std::string quoted = fmt::format("\"{}\"", *count_of(value));
    report(rule::not_portable, value.location, "umbra and mcp-beaver load `{}` only with its number in quotes", owner)
        .fix(fmt::format("write `{}`", quoted), value.location, quoted, true);
  } else if (value.kind == kdl::Kind::Decimal && is_one_of(spec.name, {"minimum", "maximum"}) &&
             !kdl::is_exact_as_double(value)) {
    report(rule::not_portable, value.location, "umbra and mcp-beaver will not load a bound that a double has to round")
        .help("use a binary fraction, such as 0.5 or 0.125");
  }
}

void report_unknown_property(const Value& key, const NodeSpec& spec, Node node, Reporter& report) {
  Finding finding =
      report(rule::unknown_property, key.location, "{} has no property {}", shown(node.name()), shown(key.text));
  if (const NodeSpec* child = find_node(spec.block, key.text); child != nullptr && child->name != any_name) {
    finding.help(fmt::format("it is a node for the block: `{}`", synopsis(*child)));
  }
  finding.did_you_mean(key, names_in(spec.properties));
}

void report_unknown_node(Node node, Place place, Reporter& report) {
  const std::string_view name = node.name();
  std::string home;
  for (const BlockSpec& block : all_blocks()) {
    const NodeSpec* spec = find_node(block.place, name);
    if (spec != nullptr && spec->name == name) home.append(home.empty() ? "" : ", or ").append(block.title);
  }
  // With a brace missing, the node may be just where it belongs.
  if (!home.empty() && node.document().misshapen) return;
  Finding finding = report(rule::unknown_node, node.name_location(), "{} is not a node that may stand {}", shown(name),
                           block_at(place).title);
  if (!home.empty()) {
    finding.help(fmt::format("it belongs {}", home));
  } else if (place == Place::Wrap && is_one_of(name, {"never", "cannot", "override", "provider"})) {
    finding.help("it belongs to other families of guardfile; here, whatever no `can` grants is already denied");
  } else {
    finding.did_you_mean({kdl::Kind::String, name, node.name_location()}, names_in(block_at(place).nodes));
  }
}

using Rows = std::bitset<most_rows>;

// Gives the rows of the block that the nodes are of.
template <class Nodes>
Rows check_each(const Nodes& nodes, Place place, std::string_view left_out, Reporter& report) {
  const std::span rows = block_at(place).nodes;
  Rows seen;
  // A file may restate what its bases state, so repeats count within one file.
  Rows seen_in_file;
  const kdl::Document* file = nullptr;
  std::array<uint32_t, most_rows> firsts;  // set for the rows in `seen_in_file`
  for (const Node node : nodes) {
    if (report.full()) break;
    const NodeSpec* spec = find_node(place, node.name());
    if (spec == nullptr) {
      report_unknown_node(node, place, report);
      continue;
    }
    if (std::exchange(file, &node.document()) != &node.document()) seen_in_file.reset();
    const auto row = static_cast<size_t>(spec - rows.data());
    if (!seen_in_file.test(row)) {
      firsts[row] = node.index();
      seen |= seen_in_file.set(row);
    } else if (!may_repeat(spec->count) && !file->misshapen) {
      report_repeat("the node", spec->name, node.name_location(), Node(file, firsts[row]).name_location(), report);
    }
    if (spec->name != left_out) check_shape(node, *spec, report);
  }
  return seen;
}

}  // namespace

void check_head(Node node, const NodeSpec& spec, Reporter& report) {
  if (node.damaged()) return;
  size_t arguments = 0;
  bool misspelt_property = false;
  Rows seen;
  const auto row_of = [&](const ValueSpec& property) { return &property - spec.properties.begin(); };
  for (const auto& [key, value] : node.entries()) {
    if (!key) {
      if (const ValueSpec* argument = find_argument(spec, arguments)) {
        check_value(value, *argument, node.name(), report);
      } else if (arguments == spec.arguments.size()) {
        report(rule::malformed_node, value.location, "{} has too many arguments", shown(node.name()))
            .help(fmt::format("the form is `{}`; text with spaces needs double quotes", synopsis(spec)));
      }
      ++arguments;
    } else if (const ValueSpec* property = find_property(spec, key.text)) {
      if (seen.test(row_of(*property)) && property->name != any_name) {
        report_repeat("the property", key.text, key.location, {}, report);
      }
      seen.set(row_of(*property));
      check_value(value, *property, key.text, report);
    } else {
      misspelt_property = true;
      report_unknown_property(key, spec, node, report);
    }
  }
  if (arguments < spec.arguments.size() && is_required(std::span(spec.arguments)[arguments].count)) {
    report(rule::malformed_node, node.head(), "{} has too few arguments", shown(node.name()))
        .help(fmt::format("the form is `{}`", synopsis(spec)));
  }
  for (const ValueSpec& property : spec.properties) {
    if (is_required(property.count) && !seen.test(row_of(property)) && !misspelt_property) {
      report(rule::malformed_node, node.head(), "`{}` needs the property `{}`", spec.name, property.name)
          .help(fmt::format("the form is `{}`", synopsis(spec)));
    }
  }
}

void check_shape(Node node, const NodeSpec& spec, Reporter& report) {
  check_head(node, spec, report);
  if (spec.block == Place::Nowhere) {
    if (node.has_block()) report(rule::malformed_node, node.opening_brace(), "{} takes no block", shown(node.name()));
    return;
  }
  // These two have a form without their block, and so without what it requires.
  if (!node.has_block() && (spec.name == "base-url" || spec.name == "entry")) return;
  const Rows seen = check_each(node.children(), spec.block, {}, report);
  const std::span rows = block_at(spec.block).nodes;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (is_required(rows[i].count) && !seen.test(i)) report_missing_child(node, rows[i], report);
  }
}

void check_shapes(std::span<const Node> nodes, Place place, std::string_view left_out, Reporter& report) {
  check_each(nodes, place, left_out, report);
}

void report_missing_child(Node parent, const NodeSpec& child, Reporter& report) {
  if (parent.damaged() || parent.document().misshapen) return;
  report(rule::malformed_node, parent.head(), "`{}` needs a `{}` in its block", parent.name(), child.name)
      .help(fmt::format("add `{}`", synopsis(child)));
}

}  // namespace guard::guardfile
