#include "src/base/scalar_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <chrono>

#include "src/base/text.h"

namespace guard {
namespace {

int digits_at(std::string_view text, size_t at, size_t count = 2) { return *parse_number<int>(text.substr(at, count)); }

std::chrono::year_month_day date_of(std::string_view text) {
  return std::chrono::year(digits_at(text, 0, 4)) / digits_at(text, 5) / digits_at(text, 8);
}

// "hh:mm" at the start of `text`.
std::optional<std::chrono::minutes> clock_time(std::string_view text) {
  if (!starts_with_shape(text, "99:99") || digits_at(text, 0) > 23 || digits_at(text, 3) > 59) return std::nullopt;
  return std::chrono::hours(digits_at(text, 0)) + std::chrono::minutes(digits_at(text, 3));
}

std::optional<std::chrono::minutes> zone_offset(std::string_view text) {
  if (text == "Z" || text == "z") return std::chrono::minutes(0);
  if (text.size() != 6 || (text[0] != '+' && text[0] != '-')) return std::nullopt;
  const auto offset = clock_time(text.substr(1));
  return offset && text[0] == '-' ? -*offset : offset;
}

}  // namespace

bool starts_with_shape(std::string_view text, std::string_view shape) {
  return text.size() >= shape.size() && std::equal(shape.begin(), shape.end(), text.begin(), [](char wanted, char c) {
           if (wanted == '9') return is_digit(c);
           return wanted == 'x' ? std::isxdigit(static_cast<unsigned char>(c)) != 0 : wanted == c;
         });
}

bool is_date(std::string_view text) {
  return text.size() == 10 && starts_with_shape(text, "9999-99-99") && date_of(text).ok();
}

std::optional<std::string> utc_timestamp(std::string_view text) {
  constexpr size_t seconds_at = 17;
  size_t zone_at = seconds_at + 2;
  if (text.size() <= zone_at || !is_date(text.substr(0, 10)) || ascii_lower(text[10]) != 't' ||
      !starts_with_shape(text.substr(seconds_at - 1), ":99") || digits_at(text, seconds_at) > 60) {
    return std::nullopt;
  }
  if (starts_with_shape(text.substr(zone_at), ".9")) {
    zone_at = std::min(text.find_first_not_of("0123456789", zone_at + 1), text.size());
  }
  const auto time = clock_time(text.substr(11));
  const auto offset = zone_offset(text.substr(zone_at));
  if (!time || !offset) return std::nullopt;

  const auto instant = std::chrono::sys_days(date_of(text)) + *time - *offset;
  const auto midnight = std::chrono::floor<std::chrono::days>(instant);
  const std::chrono::year_month_day date(midnight);
  const std::chrono::hh_mm_ss clock(instant - midnight);
  return fmt::format("{:04}-{:02}-{:02} {:02}:{:02}:{}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()), clock.hours().count(),
                     clock.minutes().count(), text.substr(seconds_at, zone_at - seconds_at));
}

}  // namespace guard
