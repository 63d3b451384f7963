#include "grammar/kdl/document.h"

#include <algorithm>

#include "grammar/kdl/quoting.h"
#include "src/base/input_limits.h"
#include "src/base/text.h"

namespace guard::kdl {

EmbeddedText Document::embedded(const Value& string) const {
  EmbeddedText result{.text = trim(string.text), .location = string.location};
  if (result.text.empty()) return result;
  const auto size = static_cast<uint32_t>(result.text.size());
  const char* const spelling = string.location.text().data();
  if (std::less_equal{}(spelling, result.text.data()) &&
      std::less{}(result.text.data(), spelling + string.location.span.size())) {
    const auto begin = static_cast<uint32_t>(result.text.data() - source->text().data());
    result.location.span = {begin, begin + size};
    return result;
  }
  // Nothing looks inside a longer text.
  if (size > limits::statement_bytes) return result;

  // Few strings are ever searched, so segments are made here rather than kept for all.
  std::string unused;
  decode(source->text(), read_quoting(source->text(), string.location.span.begin, version), unused, &result.segments);
  const auto skipped = static_cast<uint32_t>(result.text.data() - string.text.data());
  auto& segments = result.segments;
  segments.erase(segments.begin(), std::ranges::upper_bound(segments, skipped, {}, &EmbeddedText::Segment::offset) - 1);
  if (segments.front().verbatim) segments.front().source.begin += skipped - segments.front().offset;
  for (auto& segment : segments) segment.offset -= std::min(segment.offset, skipped);
  result.location = result.locate({0, size});
  return result;
}

Value Node::argument(size_t position) const {
  for (const Entry& entry : entries()) {
    if (!entry.key && position-- == 0) return entry.value;
  }
  return {};
}

std::vector<Value> Node::arguments() const {
  std::vector<Value> values;
  for (const Entry& entry : entries()) {
    if (!entry.key) values.push_back(entry.value);
  }
  return values;
}

Value Node::property(std::string_view key) const {
  Value last;
  for (const Entry& entry : entries()) {
    if (entry.key && same_word(entry.key.text, key)) last = entry.value;
  }
  return last;
}

Node Node::child(std::string_view name) const {
  for (const Node node : children()) {
    if (node.name() == name) return node;
  }
  return {};
}

std::vector<Node> Node::children(std::string_view name) const {
  std::vector<Node> found;
  for (const Node node : children()) {
    if (node.name() == name) found.push_back(node);
  }
  return found;
}

}  // namespace guard::kdl
