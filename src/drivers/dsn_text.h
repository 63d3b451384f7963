#pragma once

// The parts that every engine's DSN shares.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "src/base/text.h"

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

// `key=value&key=value`, percent-decoded.
std::vector<DsnOption> parse_query(std::string_view query);

bool is_true_word(std::string_view word);

}  // namespace guard
