#include <fmt/core.h>

#include "src/audit/change_log.h"
#include "src/audit/statement_text.h"

namespace guard::audit {
namespace {

using manifest::Param;

std::optional<Bound> stated(const manifest::Scalar* scalar) {
  if (scalar == nullptr) return std::nullopt;
  const bool whole = scalar->kind() == manifest::ScalarKind::Integer;
  return Bound{whole ? static_cast<long double>(scalar->integer()) : scalar->number(), text_of(*scalar)};
}

std::optional<Bound> stated(int64_t count) { return count < 0 ? std::nullopt : std::optional(bound_of(count)); }

void compare_choices(ChangeLog& log, const std::string& name, const Param& before, const Param& after) {
  log.compare_guard("param", name, before.one_of() != nullptr, after.one_of() != nullptr, "no longer held to one-of",
                    "now held to one-of");
  if (before.one_of() == nullptr || after.one_of() == nullptr) return;
  const auto gained = missing_from(choices_of(before), choices_of(after));
  const auto lost = missing_from(choices_of(after), choices_of(before));
  if (!gained.empty()) log.add({Verdict::Widened, "param", name, "one-of now takes", joined(gained)});
  if (!lost.empty()) log.add({Verdict::Narrowed, "param", name, "one-of no longer takes", joined(lost)});
}

void compare_type(ChangeLog& log, const std::string& name, const Param& before, const Param& after) {
  if (type_of(before) != type_of(after)) {
    const bool fewer_values = before.type() == after.type() || (before.type() == manifest::ScalarKind::Number &&
                                                                after.type() == manifest::ScalarKind::Integer);
    log.add({fewer_values && (before.list() || !after.list()) ? Verdict::Narrowed : Verdict::Widened, "param", name,
             fmt::format("type {} -> {}", type_of(before), type_of(after))});
  }
  if (before.format() != after.format()) {
    log.add({before.format() == manifest::Format::None ? Verdict::Narrowed : Verdict::Widened, "param", name,
             fmt::format("format {} -> {}", name_of(before.format()), name_of(after.format()))});
  }
}

void compare_omission(ChangeLog& log, const std::string& name, const Param& before, const Param& after) {
  log.compare_guard("param", name, before.required(), after.required(), "no longer required", "now required");
  if (before.required() || after.required()) return;
  const auto text = [](const Param& param) { return param.default_value() ? text_of(*param.default_value()) : "none"; };
  if (text(before) == text(after)) return;
  // Without a default it binds NULL, which turns an optional filter off.
  log.add({after.default_value() == nullptr ? Verdict::Widened : Verdict::Review, "param", name, "default",
           text(before) + " -> " + text(after)});
}

void compare_pins(ChangeLog& log, const std::string& name, const Param& before, const Param& after) {
  if (before.pinned() == nullptr || after.pinned() == nullptr) {
    log.compare_guard("pin", name, before.pinned() != nullptr, after.pinned() != nullptr,
                      "removed, so the caller sets the value", "added");
  } else if (!same_chain(*before.pinned(), *after.pinned())) {
    log.add({Verdict::Widened, "pin", name, "takes another value, from", joined(sources_of(after.pinned()), " or ")});
  }
}

void compare_param(ChangeLog& log, const Param& before, const Param& after) {
  const std::string name = after.name()->str();
  if (name != view(before.name()))
    log.add({Verdict::Review, "param", name, "takes the place of", before.name()->str()});
  if (before.pinned() != nullptr || after.pinned() != nullptr) return compare_pins(log, name, before, after);

  compare_type(log, name, before, after);
  compare_omission(log, name, before, after);
  compare_choices(log, name, before, after);
  const auto bound = [&](std::string_view what, Looser looser, auto old_value, auto new_value) {
    log.compare_bound("param", name, what, looser, stated(old_value), stated(new_value));
  };
  const auto least_items = [](const Param& param) { return param.min_items() > 0 ? param.min_items() : -1; };
  bound("minimum", Looser::Lower, before.minimum(), after.minimum());
  bound("maximum", Looser::Higher, before.maximum(), after.maximum());
  bound("max-length", Looser::Higher, before.max_length(), after.max_length());
  if (after.list()) {
    bound("min-items", Looser::Lower, least_items(before), least_items(after));
    bound("max-items", Looser::Higher, before.max_items(), after.max_items());
  }
  log.compare_guard("param", name, before.reject_empty(), after.reject_empty(), "may now be empty",
                    "may no longer be empty");
}

std::vector<std::string> param_names(const manifest::Tool& tool) {
  std::vector<std::string> names;
  for (const Param* param : *tool.params()) names.push_back(param->name()->str());
  return names;
}

// In a changed statement a param is its name, and failing that its place.
void compare_params_by_name(ChangeLog& log, const manifest::Tool& before, const manifest::Tool& after) {
  const auto by_name = [](const manifest::Tool& tool) {
    std::map<std::string_view, const Param*> params;
    for (const Param* param : *tool.params()) params.emplace(view(param->name()), param);
    return params;
  };
  auto unmatched = by_name(after);
  const auto old_params = by_name(before);
  for (flatbuffers::uoffset_t i = 0; i < before.params()->size(); ++i) {
    const Param& param = *before.params()->Get(i);
    auto match = unmatched.find(view(param.name()));
    if (match == unmatched.end() && i < after.params()->size()) {
      const std::string_view in_its_place = view(after.params()->Get(i)->name());
      if (!old_params.contains(in_its_place)) match = unmatched.find(in_its_place);
    }
    if (match != unmatched.end()) {
      compare_param(log, param, *match->second);
      unmatched.erase(match);
    } else if (param.pinned() != nullptr) {
      log.add({Verdict::Widened, "pin", param.name()->str(), "removed from the statement"});
    } else {
      log.add({Verdict::Review, "param", param.name()->str(), "removed"});
    }
  }
  for (const auto& [name, param] : unmatched) {
    log.add({Verdict::Review, param->pinned() == nullptr ? "param" : "pin", std::string(name), "added"});
  }
}

}  // namespace

void compare_inputs(ChangeLog& log, Dialect dialect, const manifest::Tool& before, const manifest::Tool& after) {
  const std::string_view old_sql = view(before.statement());
  const std::string_view new_sql = view(after.statement());
  const bool same = old_sql == new_sql || canonical_tokens(dialect, old_sql) == canonical_tokens(dialect, new_sql);
  // Placeholders may have been renumbered along with their params.
  if (!same && canonical_tokens(dialect, old_sql, param_names(before)) !=
                   canonical_tokens(dialect, new_sql, param_names(after))) {
    log.add({Verdict::Review, "statement", "", "changed, so check which rows and values it gives or changes", "",
             ChangedSql{std::string(old_sql), std::string(new_sql)}});
  }
  if (!same || before.params()->size() != after.params()->size()) return compare_params_by_name(log, before, after);
  // In an unchanged statement a param is its place, whatever its name.
  for (flatbuffers::uoffset_t i = 0; i < before.params()->size(); ++i) {
    compare_param(log, *before.params()->Get(i), *after.params()->Get(i));
  }
}

}  // namespace guard::audit
