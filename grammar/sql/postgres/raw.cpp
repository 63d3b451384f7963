#include "grammar/sql/postgres/raw.h"

#include <fmt/core.h>

#include "src/base/input_limits.h"

namespace guard::sql::postgres {

void refuse(FaultKind kind, Span span, std::string message, std::string help) {
  throw Refusal{{kind, span, std::move(message), std::move(help)}};
}

void refuse_depth(Span span) {
  refuse(FaultKind::Unsupported, span, fmt::format("the statement nests more than {} levels deep", limits::sql_depth),
         "each link of a chain of operators, joins or UNIONs is a level");
}

const Raw Raw::absent;

const Raw& Raw::at(size_t index) const {
  for (const Raw& item : *this) {
    if (index-- == 0) return item;
  }
  return absent;
}

void Raw::expect(std::string_view key, std::initializer_list<std::string_view> values) const {
  const std::string_view value = (*this)[key].text();
  if (!is_one_of(value, values)) refuse_unknown(value);
}

void Raw::expect_all_read() const {
  for (const Raw* value = this + 1; value != this + extent_; ++value) {
    if (value->use_ == Use::Read) continue;
    if (value->use_ == Use::Unread) value->refuse_unknown(value->key_);
    value += value->extent_ - 1;
  }
}

std::vector<const Raw*> Raw::find_all(std::string_view kind) const {
  std::vector<const Raw*> found;
  for (const Raw* value = this; value != this + extent_; ++value) {
    if (value->key_ == kind) found.push_back(value);
  }
  return found;
}

Span Raw::start() const {
  uint32_t lowest = 0;
  for (const Raw* value = this; value != this + extent_; ++value) {
    if (value->location_ <= 0) continue;
    const auto at = static_cast<uint32_t>(value->location_);
    if (lowest == 0 || at < lowest) lowest = at;
  }
  return {lowest, lowest};
}

void Raw::refuse_unknown(std::string_view what) const {
  refuse(FaultKind::Unsupported, start(), fmt::format("cannot analyse this construct (`{}` in the parse tree)", what));
}

}  // namespace guard::sql::postgres
