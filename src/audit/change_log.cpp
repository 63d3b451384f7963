#include "src/audit/change_log.h"

#include <fmt/core.h>

namespace guard::audit {

void ChangeLog::compare_bound(std::string_view kind, std::string_view subject, std::string_view name, Looser looser,
                              const std::optional<Bound>& before, const std::optional<Bound>& after) {
  if (before && after ? before->value == after->value : !before && !after) return;
  const bool widened = !after || (before && (after->value > before->value) == (looser == Looser::Higher));
  add({widened ? Verdict::Widened : Verdict::Narrowed, kind, std::string(subject),
       fmt::format("{}{}{} -> {}", name, name.empty() ? "" : " ", before ? before->text : "none",
                   after ? after->text : "none")});
}

void ChangeLog::compare_guard(std::string_view kind, std::string_view subject, bool before, bool after,
                              std::string_view when_lost, std::string_view when_gained) {
  if (before == after) return;
  add({before ? Verdict::Widened : Verdict::Narrowed, kind, std::string(subject),
       std::string(before ? when_lost : when_gained)});
}

std::vector<std::string> missing_from(std::vector<std::string> others, std::vector<std::string> items) {
  std::ranges::sort(others);
  std::ranges::sort(items);
  std::vector<std::string> missing;
  std::ranges::set_difference(items, others, std::back_inserter(missing));
  return missing;
}

bool same_chain(const List<manifest::ValueSource>& before, const List<manifest::ValueSource>& after) {
  return std::equal(before.begin(), before.end(), after.begin(), after.end(),
                    [](const manifest::ValueSource* a, const manifest::ValueSource* b) {
                      return a->provider() == b->provider() && view(a->address()) == view(b->address());
                    });
}

}  // namespace guard::audit
