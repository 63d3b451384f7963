#pragma once

// The tokens of JSON that need not be valid, or whole.
//
// JSON that has been put inside a quoted string has its own quotes spelt otherwise: `""` in a PostgreSQL row, `\"` in
// an array, `\"\"` in an array of rows. Some encoders, such as .NET's, write `\u0022`. That spelling, `quote` below,
// does not tell how often its backslashes were doubled: an SQL literal doubles only those, and a quoted name only
// quotes.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace guard::json_tokens {

inline constexpr std::string_view plain_quote = "\"";
inline constexpr std::string_view coded_quote = "\\u0022";

// Takes `\n`, `\r` and `\t` for blanks too, which is what a layer of JSON makes of them.
size_t skip_blanks(std::string_view text, size_t at);
inline constexpr std::string_view parts_of_blanks = " \n\r\t\\nrt";

// How the quote at `at` is spelt, or nothing if there is none.
std::string_view quote_at(std::string_view text, size_t at);

// What ends every quote that is spelt like this one.
inline std::string_view mark_of(std::string_view quote) {
  return quote.ends_with('"') ? plain_quote : coded_quote.substr(1);
}

// Just past the string of plain JSON that opens at `at`.
size_t end_of_string(std::string_view text, size_t at);

enum class Backslashes : uint8_t { Single, MaybeDoubled };

// Where the comma or bracket after the value at `at` stands. The end of the text if there is no telling.
size_t end_of_value(std::string_view text, size_t at, std::string_view quote, Backslashes backslashes);

// A string token without its quotes.
std::string_view unquoted(std::string_view token);

// A string token, decoded. Nothing where an escape is broken, so that there is no telling what a reader would see.
std::optional<std::string> content_of(std::string_view token);

// The name that stands between a key's quotes, through any layers. A broken escape loses its backslash.
std::string key_name(std::string_view written);

// `text` with what XML makes of quotes, blanks and accents turned back, or nothing if it has no such reference.
std::optional<std::string> without_xml_references(std::string_view text);

}  // namespace guard::json_tokens
