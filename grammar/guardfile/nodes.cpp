#include "grammar/guardfile/nodes.h"

#include <fmt/core.h>

#include "src/base/text.h"

namespace guard::guardfile {
namespace {

template <class Rows>
auto* find_row(const Rows& rows, std::string_view name) {
  const auto found = std::ranges::find_if(
      rows, [&](const auto& row) { return same_word(row.name, name) || same_word(row.name, any_name); });
  return found == rows.end() ? nullptr : &*found;
}

std::string joined(std::initializer_list<std::string_view> words, std::string_view between) {
  std::string text;
  for (const std::string_view word : words) text.append(text.empty() ? "" : between).append(word);
  return text;
}

std::string placeholder(const ValueSpec& value) {
  if (value.type == Type::Word) return joined(value.words, "|");
  if (value.doc.empty()) return std::string(value.name);
  return value.type == Type::Duration ? "DURATION" : "TEXT";
}

}  // namespace

const BlockSpec& block_at(Place place) {
  static constexpr BlockSpec none;
  return place == Place::Nowhere ? none : all_blocks()[static_cast<size_t>(place)];
}

const NodeSpec* find_node(Place place, std::string_view name) { return find_row(block_at(place).nodes, name); }

const ValueSpec* find_property(const NodeSpec& node, std::string_view name) { return find_row(node.properties, name); }

const ValueSpec* find_argument(const NodeSpec& node, size_t position) {
  const std::span arguments(node.arguments);
  if (position < arguments.size()) return &arguments[position];
  return !arguments.empty() && may_repeat(arguments.back().count) ? &arguments.back() : nullptr;
}

std::string synopsis(const NodeSpec& node) {
  std::string text(node.name == any_name ? "NAME" : node.name);
  for (const ValueSpec& argument : node.arguments) {
    const std::string shown = placeholder(argument) + (may_repeat(argument.count) ? "..." : "");
    text += is_required(argument.count) ? " " + shown : " [" + shown + "]";
  }
  for (const ValueSpec& property : node.properties) {
    if (is_required(property.count)) text += fmt::format(" {}={}", property.name, placeholder(property));
  }
  return text;
}

std::string expectation(const ValueSpec& value) {
  switch (value.type) {
    case Type::Text:
      return "a string that is not empty";
    case Type::AnyText:
      return "a string";
    case Type::Word:
      return fmt::format("{}`{}`", value.words.size() > 1 ? "one of " : "", joined(value.words, "`, `"));
    case Type::Boolean:
      return "#true or #false";
    case Type::Number:
      return "a finite number that fits 64 bits";
    case Type::Integer:
    case Type::Limit:
    case Type::QuotedLimit:
      return fmt::format("a whole number from {} to {}", value.least, value.most);
    case Type::Duration:
      return fmt::format(R"(a duration such as "30s" or "1h30m", above zero and up to {}h)", value.most);
    case Type::Anything:
      break;
  }
  return "a value";
}

}  // namespace guard::guardfile
