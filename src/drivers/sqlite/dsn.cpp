#include "src/drivers/sqlite/dsn.h"

#include <fmt/core.h>

#include "src/base/scalar_text.h"
#include "src/base/text.h"
#include "src/drivers/dsn_text.h"

namespace guard::sqlite_driver {
namespace {

// Both Go drivers' spellings: `_pragma=name(value)` or `_pragma=name=value`, and `_name=value` with its short forms.
DsnOption as_pragma(const DsnOption& option) {
  const std::string value = ascii_lower(option.value);
  if (option.key == "_pragma") {
    const auto [name, argument] = split_at(value, value.find('(') == std::string::npos ? '=' : '(');
    return {std::string(trim(name)), std::string(trim(split_at(argument, ')').first))};
  }
  if (option.key == "_fk") return {"foreign_keys", value};
  if (option.key == "_timeout") return {"busy_timeout", value};
  if (option.key == "_journal") return {"journal_mode", value};
  if (option.key == "_sync") return {"synchronous", value};
  return {option.key.substr(option.key.starts_with('_') ? 1 : 0), value};
}

Fallible<void> adopt(const DsnOption& pragma, Dsn& dsn) {
  const auto& [name, value] = pragma;
  if (name == "busy_timeout") {
    const auto milliseconds = parse_number<int>(value);
    if (!milliseconds) return bad_dsn("the busy timeout is not a number");
    dsn.busy_timeout_ms = *milliseconds;
  } else if (name == "query_only" || name == "immutable") {
    dsn.read_only |= is_true_word(value);
  } else if (name == "mode") {
    dsn.read_only |= value == "ro";
  } else if (is_one_of(name, {"foreign_keys", "synchronous", "cache_size", "mmap_size", "temp_store"}) ||
             (name == "journal_mode" && !is_one_of(value, {"off", "memory"}))) {
    if (value.empty() || value.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos) {
      return bad_dsn(fmt::format("{} takes one word or number", name));
    }
    dsn.pragmas.push_back(fmt::format("{}={}", name, value));
  }
  return {};
}

}  // namespace

Fallible<Dsn> parse_dsn(std::string_view text) {
  const auto [location, query] = split_at(text, '?');
  Dsn dsn{.file = std::string(location)};
  if (const auto [scheme, path] = split_at(location, ':'); !path.empty() && is_one_of(scheme, {"sqlite", "sqlite3"})) {
    dsn.file = percent_decoded(path.substr(path.starts_with("//") ? 2 : 0));
  }
  // SQLite would make a temporary database.
  if (dsn.file.empty() || dsn.file == "file:") return bad_dsn("it names no file");
  for (const DsnOption& option : parse_query(query)) {
    if (const auto applied = adopt(as_pragma(option), dsn); !applied) return tl::unexpected(applied.error());
    if (option.key == "immutable" && is_true_word(option.value) && dsn.file.starts_with("file:")) {
      dsn.file += "?immutable=1";
    }
  }
  return dsn;
}

}  // namespace guard::sqlite_driver
