#pragma once

// Rough reading of text that no grammar accepts. All text here is in lower case.

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "src/base/text.h"

namespace guard::catalog {

// Stands for text that is only known at run time. It is a valid name in every dialect.
inline constexpr std::string_view blank = "__any__";

bool contains_any(std::string_view text, std::initializer_list<std::string_view> fragments);
bool has_word(std::string_view text, std::string_view word);
bool consults_catalog(std::string_view text);

// Words, and each of ( ) , ; . Quotes and comment marks only part them.
std::vector<std::string_view> split_words(std::string_view text);

// Empty where there is none.
std::string_view first_word(std::string_view text);
// All for which has_word() holds.
std::vector<std::string_view> distinct_words(std::string_view text);

// With a blank for each of %I, %1$s, ${name}, #{name} and {name}. Keeps case.
std::string blank_placeholders(std::string_view text);

// The text that SQL expressions build from their string constants, with a blank for everything else. Keeps case.
// In a block, those of EXECUTE and RAISE are left out, since no variable gets them.
std::string built_text(std::string_view expressions, bool double_quoted_strings);

// The content of every 'string constant', one to a line.
std::string string_constants(std::string_view text);

}  // namespace guard::catalog
