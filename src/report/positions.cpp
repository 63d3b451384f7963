#include "src/report/positions.h"

#include <algorithm>

#include "src/base/scalar_text.h"

namespace guard::report {
namespace {

constexpr uint32_t block_bytes = 512;

uint32_t code_points_in(std::string_view text) {
  return static_cast<uint32_t>(std::ranges::count_if(text, starts_code_point));
}

}  // namespace

Position Positions::at(const Source& source, uint32_t offset) {
  const uint32_t line = source.line_of(offset);
  const uint32_t start = std::min(source.line_span(line).begin, offset);
  const uint32_t before = offset - start <= block_bytes
                              ? code_points_in(source.text().substr(start, offset - start))
                              : code_points_before(source, offset) - code_points_before(source, start);
  return {line + 1, before + 1};
}

Range Positions::of(const Location& location) {
  if (!location) return {};
  return {at(*location.source, location.span.begin), at(*location.source, location.span.end)};
}

uint32_t Positions::code_points_before(const Source& source, uint32_t offset) {
  const size_t block = offset / block_bytes;
  std::vector<uint32_t>& counts = block_counts_[&source];
  if (counts.empty()) counts.push_back(0);
  while (counts.size() <= block) {
    counts.push_back(counts.back() +
                     code_points_in(source.text().substr((counts.size() - 1) * block_bytes, block_bytes)));
  }
  return counts[block] + code_points_in(source.text().substr(block * block_bytes, offset % block_bytes));
}

}  // namespace guard::report
