#include "src/base/text.h"

#include <utf8proc.h>

#include <array>
#include <bit>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "src/base/scalar_text.h"

namespace guard {
namespace {

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

constexpr size_t longest_worth_comparing = 128;

// Insertions, deletions, replacements and swaps of neighbours, ignoring ASCII case; or `bound`, if that is less.
size_t edit_distance(std::string_view a, std::string_view b, size_t bound) {
  std::array<std::array<size_t, longest_worth_comparing + 1>, 3> rows;
  size_t* older = rows[0].data();
  size_t* previous = rows[1].data();
  size_t* current = rows[2].data();
  std::iota(current, current + b.size() + 1, 0);
  const auto same = [&](size_t i, size_t j) { return ascii_lower(a[i - 1]) == ascii_lower(b[j - 1]); };
  for (size_t i = 1; i <= a.size(); ++i) {
    current = std::exchange(older, std::exchange(previous, current));
    size_t least = current[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      current[j] = std::min({previous[j] + 1, current[j - 1] + 1, previous[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) current[j] = std::min(current[j], older[j - 2] + 1);
      least = std::min(least, current[j]);
    }
    if (least >= bound) return bound;
  }
  return std::min(current[b.size()], bound);
}

// One bit for each letter that the word has, whatever its case.
uint64_t letters_of(std::string_view word) {
  uint64_t letters = 0;
  for (const char c : word) letters |= uint64_t{1} << ((c & 0x40) != 0 ? 32 + (c & 31) : c & 31);
  return letters;
}

}  // namespace

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = ascii_lower(c);
  return lower;
}

std::string fold_name(std::string_view name) {
  if (is_ascii(name)) return ascii_lower(name);
  // Upper case first: it takes the dotless i to I, which case folding leaves alone.
  const auto upper = [](utf8proc_int32_t code_point, void*) { return utf8proc_toupper(code_point); };
  constexpr int options = UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_STRIPMARK;
  utf8proc_uint8_t* folded = nullptr;
  const utf8proc_ssize_t size = utf8proc_map_custom(bytes_of(name), static_cast<utf8proc_ssize_t>(name.size()), &folded,
                                                    static_cast<utf8proc_option_t>(options), upper, nullptr);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(folded, std::free);
  return size < 0 ? ascii_lower(name) : std::string(folded, folded + size);
}

bool matches_wildcard(std::string_view pattern, std::string_view text) {
  size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == text;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  text.remove_prefix(star);
  pattern.remove_prefix(star + 1);
  while ((star = pattern.find('*')) != std::string_view::npos) {
    const size_t found = text.find(pattern.substr(0, star));
    if (found == std::string_view::npos) return false;
    text.remove_prefix(found + star);
    pattern.remove_prefix(star + 1);
  }
  return text.ends_with(pattern);
}

size_t find_invalid_utf8(std::string_view text) {
  // Looks little past the answer, since callers ask again for the rest.
  constexpr size_t block = 256;
  size_t at = 0;
  while (at < text.size() && is_ascii(text.substr(at, block))) at += block;
  while (at < text.size()) {
    utf8proc_int32_t code_point = 0;
    const utf8proc_ssize_t size =
        static_cast<unsigned char>(text[at]) < 0x80
            ? 1
            : utf8proc_iterate(bytes_of(text) + at, static_cast<utf8proc_ssize_t>(text.size() - at), &code_point);
    if (size < 0) return at;
    at += static_cast<size_t>(size);
  }
  return std::string_view::npos;
}

std::string_view trim(std::string_view text) {
  const auto is_blank = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.push_back(text.substr(0, end));
  }
  return parts;
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    const bool escape = starts_with_shape(text, "%xx");
    decoded += escape ? static_cast<char>(*parse_number<int>(text.substr(1, 2), 16)) : text.front();
    text.remove_prefix(escape ? 3 : 1);
  }
  return decoded;
}

std::string_view closest_word(std::string_view word, std::span<const std::string_view> candidates) {
  std::string_view closest;
  if (word.size() > longest_worth_comparing) return closest;
  size_t bound = std::max<size_t>(word.size() / 3, 1) + 1;
  const uint64_t letters = letters_of(word);
  for (const std::string_view candidate : candidates) {
    if (std::max(word.size(), candidate.size()) - std::min(word.size(), candidate.size()) >= bound) continue;
    // Each letter that only one of them has takes an edit.
    const uint64_t others = letters_of(candidate);
    if (std::cmp_greater_equal(std::max(std::popcount(letters & ~others), std::popcount(others & ~letters)), bound))
      continue;
    if (const size_t distance = edit_distance(candidate, word, bound); distance < bound) {
      bound = distance;
      closest = candidate;
    }
  }
  return closest;
}

}  // namespace guard
