#include "grammar/guardfile/waivers.h"

#include <algorithm>
#include <ranges>

#include "grammar/guardfile/scalars.h"
#include "src/base/text.h"

namespace guard::guardfile {
namespace {

constexpr std::string_view marker = "guardc-allow";

// Of the first node that starts at or after `offset`; the number of nodes if none does.
uint32_t index_from(const kdl::Document& document, uint32_t offset) {
  const auto starts_before = [&](const kdl::NodeRecord& node) {
    return document.tokens[node.name].span.begin < offset;
  };
  const auto found = std::partition_point(document.nodes.begin() + 1, document.nodes.end(), starts_before);
  return static_cast<uint32_t>(found - document.nodes.begin());
}

Node node_from(const kdl::Document& document, uint32_t offset) {
  const uint32_t index = index_from(document, offset);
  return index < document.nodes.size() ? Node(&document, index) : Node{};
}

// The innermost node that reaches `offset`, for a comment after the last line of a long string or a block.
Node node_reaching(const kdl::Document& document, uint32_t offset, uint32_t comment) {
  for (uint32_t index = index_from(document, comment); --index > 0;) {
    if (document.nodes[index].end > offset) return {&document, index};
  }
  return {};
}

// `next` is where the text goes on after this comment and those that directly follow it.
Node covered_node(const kdl::Document& document, Span comment, uint32_t next) {
  const Source& source = *document.source;
  const uint32_t line = source.line_span(source.line_of(comment.begin)).begin;
  if (trim(source.text().substr(line, comment.begin - line)).empty()) {
    const Node node = node_from(document, next);
    const bool adjacent = node && (node.name_location().span.begin == next || source.text()[next] == '(');
    return adjacent ? node : Node{};
  }
  const Node node = node_from(document, line);
  return node && node.name_location().span.begin < comment.begin ? node : node_reaching(document, line, comment.begin);
}

}  // namespace

void read_waivers(const kdl::Document& document, std::vector<Waiver>& waivers, Reporter& report) {
  const std::string_view text = document.source->text();
  uint32_t next = 0;
  uint32_t later_comment = 0;
  for (const Span comment : document.comments | std::views::reverse) {
    const auto after = static_cast<uint32_t>(std::min(text.find_first_not_of(" \t\r\n", comment.end), text.size()));
    if (after != later_comment) next = after;
    later_comment = comment.begin;

    const Location location{document.source, comment};
    std::string_view body = location.text().substr(2);
    if (location.text().starts_with("/*")) body.remove_suffix(2);
    body = trim(body);
    if (!body.starts_with(marker)) continue;
    body.remove_prefix(marker.size());
    const size_t colon = body.find(':');
    const std::string_view reason = colon == std::string_view::npos ? "" : trim(body.substr(colon + 1));
    const std::string_view rules = trim(body.substr(0, colon));
    if (rules.empty() || reason.empty()) {
      report(rule::invalid_waiver, location, "this waiver states no {}, so it waives nothing",
             rules.empty() ? "rule" : "reason")
          .help(fmt::format("write `// {} RULE: why it is acceptable here`", marker));
      continue;
    }
    const Node node = covered_node(document, comment, next);
    const Location covers = node ? node.location() : Location{document.source, {comment.begin, comment.begin}};
    for (const std::string_view name : split(rules, ',')) {
      waivers.push_back({std::string(trim(name)), std::string(reason), location, covers});
    }
  }
}

}  // namespace guard::guardfile
