#include <fmt/core.h>

#include "src/audit/change_log.h"
#include "src/base/text.h"

namespace guard::audit {
namespace {

using manifest::Manifest;

void compare_databases(ChangeLog& log, const Manifest& before, const Manifest& after) {
  if (before.tools()->size() == 0 || after.tools()->size() == 0) return;
  if (before.engine() != after.engine()) {
    log.add({Verdict::Widened, "database", "",
             fmt::format("{} -> {}", name_of(manifest::dialect_of(before.engine())),
                         name_of(manifest::dialect_of(after.engine())))});
  }
  if (!same_chain(*before.dsn(), *after.dsn())) {
    log.add({Verdict::Review, "database", "", "takes another DSN, from", joined(sources_of(after.dsn()), " or ")});
  }
  if (before.checked_against_schema() != after.checked_against_schema()) {
    log.add({Verdict::Review, "schema", "",
             after.checked_against_schema() ? "added, so some of the reach may only be newly seen"
                                            : "removed, so views and triggers are no longer traced"});
  }
}

// Either a larger burst or a higher average lets more calls through.
void compare_rates(ChangeLog& log, const manifest::Limits& before, const manifest::Limits& after) {
  if (before.rate_count() == after.rate_count() && before.rate_window_ns() == after.rate_window_ns()) return;
  const auto per_window_of = [](const manifest::Limits& limits, const manifest::Limits& other) {
    return static_cast<long double>(limits.rate_count()) * static_cast<long double>(other.rate_window_ns());
  };
  const bool widened = after.rate_count() == 0 ||
                       (before.rate_count() > 0 && (after.rate_count() > before.rate_count() ||
                                                    per_window_of(after, before) > per_window_of(before, after)));
  const auto text = [](const manifest::Limits& limits) {
    return limits.rate_count() == 0 ? "none" : rate_text(limits);
  };
  log.add({widened ? Verdict::Widened : Verdict::Narrowed, "limit", "rate-limit", text(before) + " -> " + text(after)});
}

void compare_limits(ChangeLog& log, const manifest::Limits& before, const manifest::Limits& after) {
  const auto count = [](uint64_t value) { return value == 0 ? std::nullopt : std::optional(bound_of(value)); };
  const auto duration = [](uint64_t value) {
    return value == 0 ? std::nullopt : std::optional(Bound{static_cast<long double>(value), duration_text(value)});
  };
  const auto compare = [&](std::string_view name, Looser looser, auto bound, auto field) {
    log.compare_bound("limit", name, "", looser, bound((before.*field)()), bound((after.*field)()));
  };
  compare("max-bytes", Looser::Higher, count, &manifest::Limits::max_bytes);
  compare("statement-timeout", Looser::Higher, duration, &manifest::Limits::statement_timeout_ms);
  compare("idempotency-window", Looser::Lower, duration, &manifest::Limits::idempotency_window_ms);
  compare("max-concurrent", Looser::Higher, count, &manifest::Limits::max_concurrent);
  if (before.pool_max() == 0 && after.pool_max() > 0) {
    // The manifest does not say whether that is above the runtime's default.
    log.add({Verdict::Review, "limit", "pool max", fmt::format("default -> {}", after.pool_max())});
  } else {
    compare("pool max", Looser::Higher, count, &manifest::Limits::pool_max);
  }
  compare_rates(log, before, after);
}

void compare_guards(ChangeLog& log, std::string_view kind, const std::vector<std::string>& before,
                    const std::vector<std::string>& after) {
  for (std::string& lost : missing_from(after, before)) log.add({Verdict::Widened, kind, std::move(lost), "removed"});
  for (std::string& gained : missing_from(before, after))
    log.add({Verdict::Narrowed, kind, std::move(gained), "added"});
}

void compare_denied_keys(ChangeLog& log, const Manifest& before, const Manifest& after) {
  const auto report_uncovered = [&](const Manifest& keys, const Manifest& others, Verdict verdict, const char* what) {
    const std::vector<std::string> patterns = strings_of(others.denied_keys());
    for (const std::string& key : missing_from(patterns, strings_of(keys.denied_keys()))) {
      if (std::ranges::none_of(patterns, [&](const std::string& pattern) { return matches_wildcard(pattern, key); })) {
        log.add({verdict, "denied-key", key, what});
      }
    }
  };
  report_uncovered(before, after, Verdict::Widened, "no longer removed from JSON values");
  report_uncovered(after, before, Verdict::Narrowed, "now removed from JSON values");
}

using Exposed = std::map<std::string, std::vector<std::string>>;

Exposed exposed_by(const Manifest& manifest) {
  Exposed exposed;
  for (const manifest::ExposedTable* table : *manifest.exposed_tables()) {
    auto& columns = exposed[qualified(table->schema(), table->name())];
    for (const manifest::ExposedColumn* column : *table->columns()) columns.push_back(column->name()->str());
  }
  return exposed;
}

void compare_exposure(ChangeLog& log, const Manifest& before, const Manifest& after) {
  log.compare_guard("expose-schema", "", before.exposed_tables() == nullptr, after.exposed_tables() == nullptr,
                    "adds the tools that list and describe tables", "removed");
  if (before.exposed_tables() == nullptr || after.exposed_tables() == nullptr) return;
  const std::vector<std::string> none;
  for_each_pair(exposed_by(before), exposed_by(after), [&](const std::string& table, const auto* was, const auto* is) {
    const auto gained = missing_from(was ? *was : none, is ? *is : none);
    const auto lost = missing_from(is ? *is : none, was ? *was : none);
    if (!gained.empty()) log.add({Verdict::Widened, "expose-schema", table, "now describes", joined(gained)});
    if (!lost.empty()) log.add({Verdict::Narrowed, "expose-schema", table, "no longer describes", joined(lost)});
  });
}

}  // namespace

void compare_servers(ChangeLog& log, const Subject& before, const Subject& after) {
  compare_databases(log, *before.manifest, *after.manifest);
  compare_limits(log, *before.manifest->limits(), *after.manifest->limits());
  compare_guards(log, "redaction", redactions_of(*before.manifest), redactions_of(*after.manifest));
  compare_guards(log, "guard", before.foreign_guards, after.foreign_guards);
  if (missing_from(after.foreign_guard_texts, before.foreign_guard_texts).size() >
      missing_from(after.foreign_guards, before.foreign_guards).size()) {
    log.add({Verdict::Review, "guard", "", "one that only other runtimes enforce has changed, or guards another tool"});
  }
  compare_denied_keys(log, *before.manifest, *after.manifest);
  compare_exposure(log, *before.manifest, *after.manifest);
}

}  // namespace guard::audit
