#include "src/drivers/dsn_text.h"

#include "src/base/scalar_text.h"
#include "src/base/text.h"

namespace guard {

std::pair<std::string_view, std::string_view> split_at(std::string_view text, char mark) {
  const size_t at = text.find(mark);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

std::pair<std::string_view, std::string_view> split_host_and_port(std::string_view text) {
  if (!text.starts_with('[')) return split_at(text, ':');
  const auto [host, rest] = split_at(text.substr(1), ']');
  return {host, rest.substr(rest.starts_with(':') ? 1 : 0)};
}

std::vector<DsnOption> parse_query(std::string_view query) {
  std::vector<DsnOption> options;
  while (!query.empty()) {
    const auto [pair, rest] = split_at(query, '&');
    const auto [key, value] = split_at(pair, '=');
    if (!key.empty()) options.push_back({percent_decoded(key), percent_decoded(value)});
    query = rest;
  }
  return options;
}

bool is_true_word(std::string_view word) { return is_one_of(ascii_lower(word), {"1", "true", "yes", "on"}); }

}  // namespace guard
