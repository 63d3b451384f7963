#include "src/audit/diff_output.h"

#include <fmt/core.h>

#include "src/audit/json_output.h"
#include "src/audit/statement_text.h"
#include "src/audit/words.h"
#include "src/report/printable.h"

namespace guard::audit {
namespace {

using report::printable;

std::string summary(const Diff& diff) {
  if (diff.changes.empty()) return "No change in reach.";
  return fmt::format("{} widened, {} to review, {} narrowed.", diff.count(Verdict::Widened),
                     diff.count(Verdict::Review), diff.count(Verdict::Narrowed));
}

std::string changed_lines(const ChangedSql& sql, std::string_view indent) {
  std::string text;
  for (const std::string& line : lines_of(sql.before)) text += fmt::format("{}- {}\n", indent, printable(line));
  for (const std::string& line : lines_of(sql.after)) text += fmt::format("{}+ {}\n", indent, printable(line));
  return text;
}

bool opens_group(const Diff& diff, const Change& change) {
  return &change == diff.changes.data() || (&change - 1)->tool != change.tool;
}

std::string human(const Diff& diff) {
  std::string text;
  for (const Change& change : diff.changes) {
    if (opens_group(diff, change)) {
      text +=
          fmt::format("{}{}\n", text.empty() ? "" : "\n", change.tool.empty() ? "all tools" : printable(change.tool));
    }
    text += fmt::format("  {:<8}  {}\n", name_of(change.verdict), change.message(printable));
    if (change.sql) text += changed_lines(*change.sql, "            ");
  }
  if (!text.empty()) text += '\n';
  if (!diff.not_compared.empty()) text += "Not SQL, so not compared: " + printable(joined(diff.not_compared)) + "\n";
  return text + summary(diff) + "\n";
}

// A run of backticks that nothing in `text` can close.
std::string fence_for(std::string_view text, size_t least) {
  size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  return std::string(least, '`');
}

// Only a code span keeps text from becoming a link, a mention or HTML.
std::string code_span(std::string_view text) {
  const std::string fence = fence_for(text, 1);
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", printable(text));
}

std::string markdown(const Diff& diff) {
  std::string text = "### Reach diff\n\n" + summary(diff) + "\n";
  for (const Change& change : diff.changes) {
    if (opens_group(diff, change)) {
      text += fmt::format("\n#### {}\n\n", change.tool.empty() ? "All tools" : code_span(change.tool));
    }
    text += fmt::format("- {0}{1}{0} {2}\n", change.verdict == Verdict::Widened ? "**" : "_", name_of(change.verdict),
                        change.message(code_span));
    if (!change.sql) continue;
    const std::string lines = changed_lines(*change.sql, "  ");
    text += fmt::format("  {0}diff\n{1}  {0}\n", fence_for(lines, 3), lines);
  }
  if (!diff.not_compared.empty()) text += "\nNot SQL, so not compared: " + code_span(joined(diff.not_compared)) + "\n";
  return text;
}

}  // namespace

std::string render(const Diff& diff, DiffFormat format) {
  switch (format) {
    case DiffFormat::Human:
      return human(diff);
    case DiffFormat::Markdown:
      return markdown(diff);
    case DiffFormat::Json:
      break;
  }
  return to_json(diff);
}

}  // namespace guard::audit
