#include "checks/language_checks.h"

#include <algorithm>
#include <array>

#include "checks/findings.h"
#include "src/base/scalar_text.h"

namespace guard::checks {
namespace {

constexpr size_t npos = std::string_view::npos;

// What umbra makes of a statement without parsing it. This only predicts that runtime, and decides no verdict.
struct UmbraView {
  size_t questions = 0;
  size_t highest_dollar = 0;
  size_t last_mark = npos;
  size_t trouble = npos;  // an unclosed quote, or text after `;`
};

constexpr auto marks = [] {
  std::array<bool, 256> table{};
  for (const char c : std::string_view("'\"`-/;?$")) table.at(static_cast<size_t>(c)) = true;
  return table;
}();

size_t next_mark(std::string_view text, size_t from) {
  if (from >= text.size()) return npos;
  const auto* mark = std::find_if(text.begin() + from, text.end(), [](unsigned char c) { return marks[c]; });
  return mark == text.end() ? npos : static_cast<size_t>(mark - text.begin());
}

size_t closing_quote(std::string_view text, size_t open) {
  for (size_t at = open + 1; at < text.size(); ++at) {
    if (text[at] == text[open]) return at;
    if (text[at] == '\\' && text[open] == '\'') ++at;
  }
  return npos;
}

UmbraView as_umbra_reads(std::string_view text) {
  UmbraView view;
  for (size_t at = next_mark(text, 0); at != npos && view.trouble == npos; at = next_mark(text, at + 1)) {
    const std::string_view rest = text.substr(at);
    if (rest[0] == '?') {
      ++view.questions;
      view.last_mark = at;
    } else if (rest[0] == '$') {
      const std::string_view digits(rest.begin() + 1, std::find_if_not(rest.begin() + 1, rest.end(), is_digit));
      view.highest_dollar = std::max(view.highest_dollar, parse_number<size_t>(digits).value_or(0));
      if (!digits.empty()) view.last_mark = at;
    } else if (rest[0] == ';') {
      if (rest.size() > 1) view.trouble = at;
    } else if (rest.starts_with("--") || rest.starts_with("/*")) {
      at = std::min(text.find(rest[0] == '-' ? "\n" : "*/", at + 2), text.size()) + (rest[0] == '-' ? 0 : 1);
    } else if (rest[0] != '-' && rest[0] != '/') {
      const size_t close = closing_quote(text, at);
      if (close == npos) view.trouble = at;
      at = std::min(close, text.size());
    }
  }
  return view;
}

// Otherwise another rule refuses the statement, and says it better.
bool binds_every_param(const Subject& subject) {
  uint32_t highest = 0;
  for (const PlaceholderUse& use : subject.reach.placeholders) highest = std::max(highest, use.number);
  return subject.reach.resolved && subject.reach.problems.empty() && highest == subject.grant->params.size();
}

}  // namespace

void check_cached_write(const Subject& subject, Findings& findings) {
  if (subject.grant == nullptr || !subject.grant->cache || !subject.reach.writes()) return;
  Diagnostic& finding = findings.add(subject.grant->cache,
                                     "this tool writes, and a cached call would be reported as done without running");
  finding.related.push_back({"the write", subject.statement.location});
  finding.help = "remove the `cache`; the policy's `idempotency-window` makes retries safe";
}

void check_loads_in_umbra(const Subject& subject, Findings& findings) {
  if (subject.grant == nullptr || !binds_every_param(subject)) return;
  const std::string_view text = subject.statement.text;
  const UmbraView view = as_umbra_reads(text);
  const auto warn = [&](size_t at, std::string_view why) {
    const auto begin = static_cast<uint32_t>(at);
    findings.add(at == npos ? subject.statement.location : subject.statement.locate({begin, begin + 1}),
                 fmt::format("umbra and mcp-beaver will not load this statement: {}", why));
  };
  const size_t counted = view.highest_dollar > 0 ? view.highest_dollar : view.questions;
  if (view.trouble != npos) {
    warn(view.trouble, text[view.trouble] == ';' ? "they allow nothing after a `;`" : "they find no end to this quote");
  } else if (counted != subject.grant->params.size()) {
    warn(view.last_mark,
         fmt::format("they count {} placeholders where it has {}", counted, subject.grant->params.size()));
  }
}

}  // namespace guard::checks
