#pragma once

// The meaning of single values. Each gives nothing for a value that the shape check refuses.

#include <algorithm>
#include <chrono>
#include <optional>

#include "grammar/guardfile/reporter.h"
#include "src/base/text.h"
#include "src/model/guardfile.h"

namespace guard::guardfile {

// Empty for anything but a string.
inline std::string_view text_of(const Value& value) { return value.is_string() ? value.text : std::string_view{}; }
inline std::string_view first_text(Node node) { return text_of(node.argument(0)); }

// As text_of(), but one that is too long for a name is reported, and gives nothing.
std::string_view name_in(const Value& value, Reporter& report);

// An ASCII letter, digit or underscore.
inline bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

// A whole number that is not negative, bare or in a string.
std::optional<uint32_t> count_of(const Value& value);
std::optional<uint32_t> count_in(std::string_view digits);
std::optional<Located<uint32_t>> stated_count(const Value& value);

std::optional<Number> number_of(const Value& value);
bool is_less(const Number& a, const Number& b);

// Such as "1h30m", and above zero.
std::optional<std::chrono::nanoseconds> duration_in(std::string_view text);

// Reports each of these properties that the node has, as being only for `what`.
void refuse_properties(Node node, std::initializer_list<std::string_view> keys, std::string_view what,
                       Reporter& report);
// Reports `minimum` above `maximum`, and `min-items` above `max-items`.
void check_bounds_order(Node node, Reporter& report);

}  // namespace guard::guardfile
