#include "src/report/secrets.h"

#include <algorithm>
#include <string>

namespace guard::report {
namespace {

constexpr std::string_view line_breaks = "\r\n";

class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  std::vector<Span> literals() const {
    constexpr std::string_view word = "literal";
    std::vector<Span> found;
    for (size_t at = text_.find(word); at != std::string_view::npos; at = text_.find(word, at)) {
      size_t start = at;
      at += word.size();
      if (start > 0 && text_[start - 1] == '"' && is_at(at, "\"")) --start, ++at;
      if (start > 0 && !is_one_of(start - 1, " \t\r\n{;-/)")) continue;
      const size_t value = skip_gap(at);
      const size_t quote = next_not_of("#", is_at(value, "r") ? value + 1 : value);
      if (is_at(quote, "\"") && (value > at || starts_source(start))) {
        found.push_back(quoted(value, quote));
      } else if (value > at && starts_source(start)) {
        found.push_back(unquoted(value));
      }
      at = std::max<size_t>(value, found.empty() ? 0 : found.back().end);
    }
    return found;
  }

  std::vector<Span> url_passwords() const {
    std::vector<Span> found;
    for (size_t at = text_.find("://"); at != std::string_view::npos; at = text_.find("://", at)) {
      const size_t start = at + 3;
      at = next_of(" \t\r\n\"", start);
      const std::string_view url = text_.substr(start, at - start);
      const size_t colon = url.find(':');
      const size_t host = url.rfind('@');
      if (host != std::string_view::npos && colon < host) found.push_back(span(start + colon + 1, start + host));
    }
    return found;
  }

 private:
  static Span span(size_t begin, size_t end) { return {static_cast<uint32_t>(begin), static_cast<uint32_t>(end)}; }
  bool is_at(size_t at, std::string_view word) const { return at < text_.size() && text_.substr(at).starts_with(word); }
  bool is_one_of(size_t at, std::string_view bytes) const {
    return at < text_.size() && bytes.find(text_[at]) != std::string_view::npos;
  }
  size_t next_of(std::string_view bytes, size_t from) const {
    return std::min(text_.find_first_of(bytes, from), text_.size());
  }
  size_t next_not_of(std::string_view bytes, size_t from) const {
    return std::min(text_.find_first_not_of(bytes, from), text_.size());
  }

  // Whether a provider may stand at `at`. Elsewhere the word is likelier to be prose or SQL.
  bool starts_source(size_t at) const {
    const std::string_view before = text_.substr(0, at == 0 ? 0 : text_.find_last_not_of(" \t", at - 1) + 1);
    const std::string_view last_word = before.substr(before.find_last_of(" \t\r\n{;") + 1);
    if (last_word.empty() || last_word == "/-" || last_word == "//") return true;
    if (last_word.ends_with("value") || last_word == "client-secret" || last_word == "redis") return true;
    return before.substr(0, before.size() - last_word.size()).ends_with("query ");
  }

  // Blanks, block comments, type annotations and escaped line breaks.
  size_t skip_gap(size_t at) const {
    for (;;) {
      at = next_not_of(" \t=", at);
      if (is_at(at, "\\") && !is_at(at, "\\\"")) {
        at = next_not_of(line_breaks, next_of(line_breaks, at));
      } else if (is_at(at, "/*")) {
        at = std::min(text_.find("*/", at), text_.size() - 2) + 2;
      } else if (is_at(at, "(")) {
        at = next_not_of(")", next_of(")\r\n", at));
      } else {
        return at;
      }
    }
  }

  // What lies between the quotes. A string that is not closed runs as far as it could.
  Span quoted(size_t start, size_t quote) const {
    const bool raw = quote > start;
    const bool multi_line = is_at(quote, R"(""")");
    std::string closer(multi_line ? 3 : 1, '"');
    const size_t begin = quote + closer.size();
    closer.append(quote - start - (is_at(start, "r") ? 1 : 0), '#');
    size_t end = begin;
    while (end < text_.size() && !is_at(end, closer) && (multi_line || !is_one_of(end, line_breaks))) {
      end = !raw && text_[end] == '\\' ? std::max(next_not_of(" \t\r\n", end + 1), end + 2) : end + 1;
    }
    return span(begin, std::min(end, text_.size()));
  }

  // A bare word, or a DSN that lacks its quotes: the rest of the line, but for the end of the block.
  Span unquoted(size_t start) const {
    const std::string_view rest = text_.substr(start, next_of(line_breaks, start) - start);
    return span(start, start + (rest.find_last_not_of(" \t;}") + 1));
  }

  std::string_view text_;
};

}  // namespace

std::vector<Span> find_secrets(std::string_view text) {
  const Scanner scanner(text);
  std::vector<Span> all = scanner.literals();
  for (const Span password : scanner.url_passwords()) all.push_back(password);
  std::ranges::sort(all, {}, &Span::begin);
  std::vector<Span> merged;
  for (const Span secret : all) {
    if (!merged.empty() && secret.begin <= merged.back().end) {
      merged.back().end = std::max(merged.back().end, secret.end);
    } else if (!secret.empty()) {
      merged.push_back(secret);
    }
  }
  return merged;
}

}  // namespace guard::report
