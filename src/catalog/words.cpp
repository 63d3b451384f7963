#include "src/catalog/words.h"

#include "src/base/text.h"

namespace guard::catalog {
namespace {

bool is_word_byte(char c) {
  return (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z') || (c >= '0' && c <= '9') || c == '_' || (c & 0x80) != 0;
}

size_t word_end(std::string_view text, size_t at) {
  while (at < text.size() && is_word_byte(text[at])) ++at;
  return at;
}

// The length of the placeholder that `text` starts with, or 0.
size_t placeholder_length(std::string_view text) {
  if (text.starts_with('%')) {
    const size_t letter = text.find_first_not_of("0123456789$", 1);
    return letter != std::string_view::npos && std::string_view("ILsvq").find(text[letter]) != std::string_view::npos
               ? letter + 1
               : 0;
  }
  const size_t open = text.starts_with("${") || text.starts_with("#{") ? 1 : 0;
  constexpr size_t longest = 64;
  const size_t close = text[open] == '{' ? text.substr(0, longest).find_first_of("} \n") : std::string_view::npos;
  return close != std::string_view::npos && text[close] == '}' ? close + 1 : 0;
}

// Moves past the string constant at `at`, and appends its content. False where none starts.
bool take_string(std::string_view text, size_t& at, bool double_quoted_strings, std::string& content) {
  std::string_view quote = text.substr(at, 1);
  if (quote == "$") {
    const size_t tag_end = word_end(text, at + 1);
    if (text.substr(tag_end, 1) != "$") return false;
    quote = text.substr(at, tag_end + 1 - at);
  } else if (quote != "'" && !(double_quoted_strings && quote == "\"")) {
    return false;
  }
  for (bool doubled = true; doubled;) {
    at += quote.size();
    const size_t close = std::min(text.find(quote, at), text.size());
    content += text.substr(at, close - at);
    at = std::min(close + quote.size(), text.size());
    doubled = quote.size() == 1 && text.substr(at, 1) == quote;
    if (doubled) content += quote;
  }
  return true;
}

}  // namespace

bool contains_any(std::string_view text, std::initializer_list<std::string_view> fragments) {
  return std::ranges::any_of(fragments,
                             [&](std::string_view fragment) { return text.find(fragment) != std::string_view::npos; });
}

bool has_word(std::string_view text, std::string_view word) {
  for (size_t at = text.find(word); at != std::string_view::npos && !word.empty(); at = text.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || !is_word_byte(text[at - 1])) && (end == text.size() || !is_word_byte(text[end]))) return true;
  }
  return false;
}

bool consults_catalog(std::string_view text) {
  return contains_any(text, {"information_schema", "pg_", "to_reg", "::reg", "sqlite_master", "sqlite_schema"});
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (size_t at = 0; at < text.size();) {
    const size_t end = std::max(word_end(text, at), at + 1);
    if (is_word_byte(text[at]) || std::string_view("(),;.").find(text[at]) != std::string_view::npos) {
      words.push_back(text.substr(at, end - at));
    }
    at = text[at] == '\\' ? at + 2 : end;
  }
  return words;
}

std::string_view first_word(std::string_view text) {
  const auto at = static_cast<size_t>(std::ranges::find_if(text, is_word_byte) - text.begin());
  return text.substr(at, word_end(text, at) - at);
}

std::vector<std::string_view> distinct_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::string_view word = first_word(text); !word.empty(); word = first_word({word.end(), text.end()})) {
    words.push_back(word);
  }
  std::ranges::sort(words);
  words.erase(std::ranges::unique(words).begin(), words.end());
  return words;
}

std::string blank_placeholders(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const size_t length = placeholder_length(text);
    result += length == 0 ? text.substr(0, 1) : blank;
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return result;
}

std::string built_text(std::string_view expressions, bool double_quoted_strings) {
  std::string built;
  std::string gap;
  bool in_format = false;
  bool in_format_arguments = false;
  bool spoken_for = false;
  const auto close_gap = [&] {
    for (const std::string_view word : split_words(gap)) {
      spoken_for = is_one_of(word, {"execute", "raise"}) || (spoken_for && !is_one_of(word, {";", "loop"}));
    }
    const bool new_statement = gap.find(';') != std::string_view::npos;
    in_format_arguments = !new_statement && (in_format_arguments || (in_format && trim(gap).starts_with(',')));
    const std::string_view joined = std::string_view(gap).substr(0, gap.find(';'));
    if (!built.empty() && !in_format_arguments && !in_format && std::ranges::any_of(joined, is_word_byte)) {
      built += blank;
    }
    if (new_statement) built += ";";
    in_format = (in_format && !new_statement) || has_word(gap, "format");
    gap.clear();
  };
  for (size_t at = 0; at < expressions.size();) {
    std::string content;
    if (!take_string(expressions, at, double_quoted_strings, content)) {
      gap += ascii_lower(expressions[at++]);
      continue;
    }
    close_gap();
    if (!in_format_arguments && !spoken_for) built += blank_placeholders(content);
  }
  close_gap();
  return built;
}

std::string string_constants(std::string_view text) {
  std::string contents;
  for (size_t at = text.find('\''); at != std::string_view::npos; at = text.find('\'', at)) {
    take_string(text, at, false, contents);
    contents += '\n';
  }
  return contents;
}

}  // namespace guard::catalog
