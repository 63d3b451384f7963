#include "src/base/source.h"

#include <algorithm>

#include "src/base/text.h"

namespace guard {

const std::vector<uint32_t>& Source::line_starts() const {
  std::call_once(indexed_, [this] {
    line_starts_.push_back(text().starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    size_t feed = text_.find('\n');
    size_t carriage = text_.find('\r');
    for (size_t end = 0; (end = std::min(feed, carriage)) != std::string::npos;) {
      if (end == feed || end + 1 != feed) line_starts_.push_back(static_cast<uint32_t>(end + 1));
      (end == feed ? feed : carriage) = text_.find(text_[end], end + 1);
    }
  });
  return line_starts_;
}

uint32_t Source::line_of(uint32_t offset) const {
  const auto& starts = line_starts();
  return static_cast<uint32_t>(std::upper_bound(starts.begin() + 1, starts.end(), offset) - starts.begin() - 1);
}

Span Source::line_span(uint32_t line) const {
  const auto& starts = line_starts();
  Span span{starts.at(line), line + 1 < starts.size() ? starts[line + 1] : static_cast<uint32_t>(text_.size())};
  while (!span.empty() && (text_[span.end - 1] == '\n' || text_[span.end - 1] == '\r')) --span.end;
  return span;
}

}  // namespace guard
