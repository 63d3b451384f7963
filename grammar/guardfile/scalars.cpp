#include "grammar/guardfile/scalars.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "grammar/kdl/numbers.h"
#include "src/base/input_limits.h"
#include "src/base/scalar_text.h"

namespace guard::guardfile {

std::string_view name_in(const Value& value, Reporter& report) {
  if (text_of(value).size() <= limits::name_bytes) return text_of(value);
  report(rule::invalid_value, value.location, "this name is longer than {} bytes", limits::name_bytes);
  return {};
}

std::optional<uint32_t> count_in(std::string_view digits) {
  if (digits.starts_with('+')) digits.remove_prefix(1);
  return parse_number<uint32_t>(digits);
}

std::optional<uint32_t> count_of(const Value& value) {
  if (value.is_string()) return count_in(value.text);
  const auto integer = kdl::to_integer(value);
  return integer && std::in_range<uint32_t>(*integer) ? std::optional(static_cast<uint32_t>(*integer)) : std::nullopt;
}

std::optional<Located<uint32_t>> stated_count(const Value& value) {
  const auto count = count_of(value);
  return count ? std::optional(Located<uint32_t>{*count, value.location}) : std::nullopt;
}

std::optional<Number> number_of(const Value& value) {
  if (const auto integer = kdl::to_integer(value)) return *integer;
  if (const auto real = kdl::to_double(value)) return *real;
  return std::nullopt;
}

bool is_less(const Number& a, const Number& b) {
  return std::visit([](long double x, long double y) { return x < y; }, a, b);
}

std::optional<std::chrono::nanoseconds> duration_in(std::string_view text) {
  using Unit = std::pair<std::string_view, double>;
  constexpr std::array<Unit, 8> units = {{{"ns", 1},
                                          {"us", 1e3},
                                          {"\u00B5s", 1e3},
                                          {"\u03BCs", 1e3},
                                          {"ms", 1e6},
                                          {"s", 1e9},
                                          {"m", 6e10},
                                          {"h", 3.6e12}}};
  constexpr double longest = 9e18;
  double total = 0;
  while (!text.empty()) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789."));
    const auto amount = parse_number<double>(digits);
    text.remove_prefix(digits.size());
    const auto* unit = std::ranges::find(units, text.substr(0, text.find_first_of("0123456789.")), &Unit::first);
    if (!amount || unit == units.end()) return std::nullopt;
    text.remove_prefix(unit->first.size());
    total += *amount * unit->second;
  }
  if (total < 1 || total > longest) return std::nullopt;
  return std::chrono::nanoseconds(std::llround(total));
}

void refuse_properties(Node node, std::initializer_list<std::string_view> keys, std::string_view what,
                       Reporter& report) {
  for (const kdl::Entry& entry : node.entries()) {
    if (is_one_of(entry.key.text, keys)) {
      report(rule::conflict, entry.key.location, "`{}` applies only to {}", entry.key.text, what);
    }
  }
}

void check_bounds_order(Node node, Reporter& report) {
  for (const auto& [low_key, high_key] : {std::pair{"minimum", "maximum"}, std::pair{"min-items", "max-items"}}) {
    const Value low = node.property(low_key);
    if (!low) continue;
    const Value high = node.property(high_key);
    const auto least = number_of(low);
    const auto most = number_of(high);
    if (least && most && is_less(*most, *least)) {
      report_conflict(low.location, high.location, fmt::format("`{}` is above `{}`", low_key, high_key), report);
    }
  }
}

}  // namespace guard::guardfile
