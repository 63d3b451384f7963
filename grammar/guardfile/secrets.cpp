#include "grammar/guardfile/secrets.h"

#include <array>

#include "grammar/guardfile/reader.h"
#include "grammar/kdl/quoting.h"
#include "src/base/text.h"

namespace guard::guardfile {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view blanks = " \t\r\n";

bool has_password_in_authority(std::string_view text) {
  if (const size_t scheme = text.find("://"); scheme != npos) {
    text.remove_prefix(scheme + 3);
    text = text.substr(0, text.find_first_of("? "));
  } else if (text.starts_with("file:") || text.find('/') == npos || text.find(' ') < text.find(':')) {
    return false;  // not the `user:password@address/database` of MySQL
  }
  const size_t colon = text.find(':');
  const size_t at = text.rfind('@');
  return at != npos && colon < at && at - colon > 1 && text.find('/') > colon;
}

bool has_password_setting(std::string_view text) {
  const std::string lower = ascii_lower(text);
  for (const std::string_view key : {"password", "_auth_pass"}) {
    for (size_t at = lower.find(key); at != npos; at = lower.find(key, at + 1)) {
      const size_t equals = lower.find_first_not_of(' ', at + key.size());
      if (equals == npos || lower[equals] != '=') continue;
      const std::string_view value = trim(text.substr(equals + 1, 64));
      // `$1` and `?` are placeholders of a statement.
      if (!value.empty() && !value.starts_with("''") && std::string_view("&?$").find(value[0]) == npos) return true;
    }
  }
  return false;
}

// Past what may stand before a value: blanks, escaped line breaks, block comments and a type annotation.
size_t skip_to_value(std::string_view text, size_t at) {
  for (size_t open_comments = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("/*") || (open_comments > 0 && rest.starts_with("*/"))) {
      open_comments = rest[0] == '/' ? open_comments + 1 : open_comments - 1;
      at += 2;
    } else if (open_comments > 0 || rest[0] == ' ' || rest[0] == '\t') {
      ++at;
    } else if (rest[0] == '\\') {
      at = text.find_first_not_of("\r\n", text.find_first_of("\r\n", at));
    } else if (rest[0] == '(') {
      at = text.find_first_not_of(')', text.find_first_of(")\r\n", at));
    } else {
      return at;
    }
  }
  return text.size();
}

// The quoted string or the run of other text at `at`.
Span value_at(std::string_view text, uint32_t at, size_t& open_strings) {
  const size_t quote = text.find_first_not_of('#', text[at] == 'r' ? at + 1 : at);
  if (quote == npos || text[quote] != '"') {
    return {at, static_cast<uint32_t>(std::min(text.find_first_of(blanks, at), text.size()))};
  }
  // Looking for the end of an open string is slow, so past a few of them all the rest is masked.
  constexpr size_t most_open_strings = 100;
  const kdl::Quoting quoting = kdl::read_quoting(text, at, text[at] == 'r' ? kdl::Version::One : kdl::Version::Two);
  if (quoting.ending == kdl::Ending::Open && ++open_strings > most_open_strings) {
    return {quoting.body.begin, static_cast<uint32_t>(text.size())};
  }
  return quoting.body;
}

}  // namespace

bool holds_password(std::string_view text) { return has_password_in_authority(text) || has_password_setting(text); }

// This reads the text rather than the tree, so that comments and broken nodes are covered too.
std::vector<Span> secret_spans(const Source& source) {
  const std::string_view text = source.text();
  std::vector<Span> secrets;
  size_t done = 0;
  size_t open_strings = 0;
  const auto add = [&](Span span) {
    if (!span.empty()) secrets.push_back(span);
    done = std::max<size_t>(span.end, done);
  };
  constexpr std::string_view literal = "literal";
  for (size_t at = text.find(literal); at != npos; at = text.find(literal, done)) {
    done = at + literal.size();
    const size_t word_end = text.substr(done).starts_with('"') ? done + 1 : done;
    const bool starts_word = at == 0 || std::string_view(" \t\r\n{;\"-").find(text[at - 1]) != npos;
    if (!starts_word) continue;
    const auto value = static_cast<uint32_t>(skip_to_value(text, word_end));
    if (value == word_end) continue;
    Span secret = value < text.size() ? value_at(text, value, open_strings) : Span{value, value};
    // What was skipped is masked as well: the word may have been prose, and the real thing may lie in between.
    if (const size_t gap = text.find_first_not_of(" \t", word_end); gap < value)
      secret.begin = static_cast<uint32_t>(gap);
    add(secret);
  }

  // A URL may stand anywhere, after a misspelt `literal` too.
  const std::vector<Span> literals = secrets;
  done = 0;
  for (size_t at = text.find("://"); at != npos; at = text.find("://", done)) {
    done = std::min(text.find_first_of(" \t\r\n\"", at), text.size());
    const Span url{static_cast<uint32_t>(at + 3), static_cast<uint32_t>(done)};
    const auto next = std::ranges::upper_bound(literals, at, {}, &Span::end);
    if ((next == literals.end() || next->begin >= url.end) && holds_password(text.substr(at, done - at))) add(url);
  }
  std::ranges::sort(secrets, {}, &Span::begin);
  return secrets;
}

}  // namespace guard::guardfile
