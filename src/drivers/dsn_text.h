#pragma once

// The parts that every engine's DSN shares.

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace guard {

struct DsnOption {
  std::string key;
  std::string value;
  friend bool operator==(const DsnOption&, const DsnOption&) = default;
};

// The text before the first `mark` and the text after it, which is empty if there is no mark.
std::pair<std::string_view, std::string_view> split_at(std::string_view text, char mark);

// `host:port` or `[IPv6]:port`. Either part may be empty.
std::pair<std::string_view, std::string_view> split_host_and_port(std::string_view text);

// A `%` without two hexadecimal digits stands for itself.
std::string percent_decoded(std::string_view text);

// `key=value&key=value`, percent-decoded.
std::vector<DsnOption> parse_query(std::string_view query);

bool is_true_word(std::string_view word);

inline bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

}  // namespace guard
