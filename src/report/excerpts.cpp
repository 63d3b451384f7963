#include "src/report/excerpts.h"

#include <algorithm>

#include "grammar/guardfile/reader.h"
#include "src/base/scalar_text.h"
#include "src/report/positions.h"
#include "src/report/printable.h"

namespace guard::report {
namespace {

constexpr uint32_t whole_line_bytes = 160;
constexpr uint32_t context_bytes = 40;
constexpr uint32_t lines_at_each_end = 2;
constexpr std::string_view ellipsis = "...";

class LineCutter {
 public:
  LineCutter(const Source& source, const std::vector<Span>& secrets) : source_(source), secrets_(secrets) {}

  ExcerptLine cut(uint32_t line_index, Span span) const {
    const Span line = source_.line_span(line_index);
    Span mark{std::clamp(span.begin, line.begin, line.end), std::clamp(span.end, line.begin, line.end)};
    if (span.begin < line.begin) {
      while (!mark.empty() && (text()[mark.begin] == ' ' || text()[mark.begin] == '\t')) ++mark.begin;
    }
    if (const Span* secret = secret_around(mark.begin)) mark.begin = std::max(secret->begin, line.begin);
    if (const Span* secret = secret_around(mark.end)) mark.end = std::min(secret->end, line.end);

    const bool crop = line.size() > whole_line_bytes;
    ExcerptLine excerpt{.number = line_index + 1};
    if (crop && mark.begin - line.begin > context_bytes) {
      append(excerpt.before += ellipsis, {character_start(mark.begin - context_bytes), mark.begin});
    } else {
      append(excerpt.before, {line.begin, mark.begin});
    }
    if (crop && mark.size() > 2 * context_bytes && !inside_one_secret(mark)) {
      append(excerpt.marked, {mark.begin, character_start(mark.begin + context_bytes)});
      append(excerpt.marked += ellipsis, {character_start(mark.end - context_bytes), mark.end});
    } else {
      append(excerpt.marked, mark);
    }
    if (crop && line.end - mark.end > context_bytes) {
      append(excerpt.after, {mark.end, character_start(mark.end + context_bytes)});
      excerpt.after += ellipsis;
    } else {
      append(excerpt.after, {mark.end, line.end});
    }
    return excerpt;
  }

 private:
  std::string_view text() const { return source_.text(); }

  uint32_t character_start(uint32_t offset) const {
    constexpr int most_continuation_bytes = 3;
    for (int i = 0; i < most_continuation_bytes && offset > 0 && !starts_code_point(text()[offset]); ++i) --offset;
    return offset;
  }

  auto first_secret_past(uint32_t offset) const { return std::ranges::upper_bound(secrets_, offset, {}, &Span::end); }

  const Span* secret_around(uint32_t offset) const {
    const auto secret = first_secret_past(offset);
    return secret != secrets_.end() && secret->begin < offset ? &*secret : nullptr;
  }

  bool inside_one_secret(Span span) const {
    const Span* secret = secret_around(span.begin + 1);
    return secret != nullptr && secret->end >= span.end;
  }

  void append(std::string& out, Span span) const {
    if (span.empty()) return;
    for (auto secret = first_secret_past(span.begin); secret != secrets_.end() && secret->begin < span.end; ++secret) {
      append_plain(out, {span.begin, std::max(span.begin, secret->begin)});
      out += "***";
      span.begin = std::min(secret->end, span.end);
    }
    append_plain(out, span);
  }

  void append_plain(std::string& out, Span span) const {
    std::string_view rest = text().substr(span.begin, span.size());
    for (size_t tab = 0; (tab = rest.find('\t')) != std::string_view::npos; rest.remove_prefix(tab + 1)) {
      append_printable(out, rest.substr(0, tab));
      out += "    ";
    }
    append_printable(out, rest);
  }

  const Source& source_;
  const std::vector<Span>& secrets_;
};

}  // namespace

std::vector<ExcerptLine> Excerpts::of(const Location& location) {
  if (!location) return {};
  const Source& source = *location.source;
  const auto [secrets, first_use] = secrets_.try_emplace(&source);
  if (first_use) secrets->second = guardfile::secret_spans(source);

  const LineCutter cutter(source, secrets->second);
  const Span span = location.span;
  const uint32_t first = source.line_of(span.begin);
  const uint32_t last = span.empty() ? first : source.line_of(span.end - 1);
  std::vector<ExcerptLine> lines;
  for (uint32_t line = first; line <= last; ++line) {
    if (line == first + lines_at_each_end && last - line > lines_at_each_end) line = last + 1 - lines_at_each_end;
    lines.push_back(cutter.cut(line, span));
  }
  return lines;
}

}  // namespace guard::report
