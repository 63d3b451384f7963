#include "src/drivers/postgres/dsn.h"

#include <cctype>
#include <optional>

#include "src/base/text.h"

namespace guard::postgres_driver {
namespace {

// Takes one value off the front of `text`: up to a blank or between single quotes, with backslash escapes.
std::optional<std::string> take_value(std::string_view& text) {
  const bool quoted = text.starts_with('\'');
  std::string value;
  size_t at = quoted ? 1 : 0;
  for (; at < text.size() && (quoted ? text[at] != '\'' : std::isspace(static_cast<unsigned char>(text[at])) == 0);
       ++at) {
    if (text[at] == '\\' && at + 1 < text.size()) ++at;
    value += text[at];
  }
  if (quoted && at == text.size()) return std::nullopt;
  text.remove_prefix(std::min(at + 1, text.size()));
  return value;
}

Fallible<std::vector<DsnOption>> parse_pairs(std::string_view text) {
  std::vector<DsnOption> options;
  while (!(text = trim(text)).empty()) {
    const auto [before, after] = split_at(text, '=');
    const std::string_view key = trim(before);
    if (before.size() == text.size() || key.empty() || key.find_first_of(" \t:/") != std::string_view::npos) {
      return bad_dsn("it is neither a postgres:// URL nor key=value pairs");
    }
    text = trim(after);
    auto value = take_value(text);
    if (!value) return bad_dsn("a quote is not closed");
    options.push_back({std::string(key), std::move(*value)});
  }
  return options;
}

bool is_for_pgx(const DsnOption& option) {
  return option.key.starts_with("pool_") ||
         is_one_of(option.key, {"default_query_exec_mode", "statement_cache_capacity", "description_cache_capacity"});
}

}  // namespace

Fallible<Dsn> parse_dsn(std::string_view text) {
  Dsn dsn;
  if (text.starts_with("postgres://") || text.starts_with("postgresql://")) {
    // As in libpq, a `?` in the password does not start the query.
    const size_t authority = text.find("//") + 2;
    const size_t mark = text.find_first_of("@/", authority);
    const bool has_user = mark != std::string_view::npos && text[mark] == '@';
    const size_t query = text.find('?', has_user ? mark : authority);
    dsn.url = text.substr(0, query);
    if (query != std::string_view::npos) dsn.options = parse_query(text.substr(query + 1));
  } else if (auto pairs = parse_pairs(text)) {
    dsn.options = std::move(*pairs);
  } else {
    return tl::unexpected(pairs.error());
  }
  std::erase_if(dsn.options, is_for_pgx);
  for (DsnOption& option : dsn.options) {
    if (option.key == "database") option.key = "dbname";
    if (option.key == "ssl" && option.value == "true") option = {"sslmode", "require"};
  }
  return dsn;
}

}  // namespace guard::postgres_driver
