#include "src/runtime/doctor.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "src/base/counted.h"
#include "src/base/text.h"
#include "src/runtime/pool.h"
#include "src/runtime/result_writer.h"
#include "src/runtime/value_chain.h"

namespace guard {
namespace {

using manifest::ObjectKind;
using manifest::view;

class Findings {
 public:
  void error(std::string_view text) { add("error", text, errors_); }
  void warning(std::string_view text) { add("warning", text, warnings_); }

  Examination conclude(size_t prepared, size_t tools) const {
    return {fmt::format("{}{} of {} tools prepared; {}, {}\n", lines_, prepared, tools, counted(errors_, "error"),
                        counted(warnings_, "warning")),
            errors_ == 0};
  }

 private:
  void add(std::string_view severity, std::string_view text, size_t& count) {
    std::string line(text);
    // Names come from the database, and this goes to a terminal.
    std::replace_if(line.begin(), line.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
    lines_ += fmt::format("{}: {}\n", severity, line);
    ++count;
  }

  std::string lines_;
  size_t errors_ = 0;
  size_t warnings_ = 0;
};

// The kinds that one JSON type serves, so that a change among them breaks no output schema.
TypeKind json_kind(TypeKind kind) {
  const bool own_encoding = kind == TypeKind::Boolean || kind == TypeKind::Integer || kind == TypeKind::Float ||
                            kind == TypeKind::Json || kind == TypeKind::Bytes || kind == TypeKind::Any;
  return own_encoding ? kind : TypeKind::Text;
}

bool type_drifted(TypeKind frozen, TypeKind live) {
  if (frozen == TypeKind::Any || live == TypeKind::Any || json_kind(frozen) == json_kind(live)) return false;
  // MySQL and MariaDB keep booleans as integers, and widen mixed integers to decimals. MariaDB keeps JSON as text.
  using enum TypeKind;
  constexpr std::array<std::pair<TypeKind, TypeKind>, 4> harmless = {
      {{Boolean, Integer}, {Integer, Decimal}, {Json, Text}, {Text, Json}}};
  return std::ranges::find(harmless, std::pair(frozen, live)) == harmless.end();
}

void compare_columns(const manifest::Tool& tool, const std::vector<LiveColumn>& live, Findings& findings) {
  // MariaDB describes a write's RETURNING columns only when it runs.
  if (!tool.result_complete() || (tool.writes() && live.empty())) return;
  std::vector<std::string_view> names;
  std::string listed;
  for (const LiveColumn& column : live) {
    names.push_back(column.name);
    listed += (listed.empty() ? "" : ", ") + column.name;
  }
  if (const std::string drift = column_drift(tool, names); !drift.empty()) {
    return findings.error(fmt::format("{}: drift: {} (now: {})", view(tool.name()), drift, listed));
  }
  for (uint32_t i = 0; i < live.size(); ++i) {
    const TypeKind frozen = manifest::kind_of(tool.result()->Get(i)->type());
    if (type_drifted(frozen, live[i].kind)) {
      findings.error(fmt::format("{}: drift: column `{}` was checked as {} and is now {}", view(tool.name()),
                                 live[i].name, name_of(frozen), name_of(live[i].kind)));
    }
  }
}

void check_pinned_values(const manifest::Tool& tool, Findings& findings) {
  for (const manifest::Param* param : *tool.params()) {
    if (param->pinned() == nullptr) continue;
    if (const auto value = resolve_chain(*param->pinned()); !value) {
      findings.warning(fmt::format("{}: the pinned param `{}` has no value here: {}", view(tool.name()),
                                   view(param->name()), value.error()));
    }
  }
}

// An empty column is the whole object.
using Need = std::tuple<std::string, ObjectKind, std::string, std::string, std::string>;

std::set<Need> needed_privileges(const manifest::Manifest& manifest, const std::string& default_schema) {
  std::set<Need> needed;
  for (const manifest::Privilege* privilege : *manifest.privileges()) {
    // MariaDB grants on a sequence as on a table.
    const bool as_table = privilege->kind() == ObjectKind::Sequence && manifest.engine() != manifest::Engine::Postgres;
    const ObjectKind kind = as_table ? ObjectKind::Table : privilege->kind();
    const auto add = [&](std::string_view column) {
      needed.emplace(manifest::keyword_of(privilege->action()), kind,
                     privilege->schema()->size() > 0 ? privilege->schema()->str() : default_schema,
                     privilege->name()->str(), ascii_lower(column));
    };
    if (privilege->columns() == nullptr) {
      add("");
    } else {
      for (const auto* column : *privilege->columns()) add(view(column));
    }
  }
  return needed;
}

std::string object_of(const HeldPrivilege& held) {
  if (!held.kind) return "the server";
  if (held.kind == ObjectKind::Schema) return "schema " + held.schema;
  return fmt::format("{} {}.{}", ascii_lower(manifest::EnumNameObjectKind(*held.kind)), held.schema, held.name);
}

void check_credential(const manifest::Manifest& manifest, const Credential& credential, Findings& findings) {
  for (const std::string& danger : credential.dangers) findings.error("the credential " + danger);
  const std::set<Need> needed = needed_privileges(manifest, credential.default_schema);
  std::map<std::string, std::map<std::string, std::string>> surplus;  // object, action, columns
  for (const HeldPrivilege& held : credential.privileges) {
    const auto is_needed = [&](std::string_view column) {
      return held.kind && needed.contains({held.action, *held.kind, held.schema, held.name, ascii_lower(column)});
    };
    if (is_needed("") || is_needed(held.column)) continue;
    std::string& columns = surplus[object_of(held)][held.action];
    columns += (columns.empty() ? "" : ", ") + held.column;
  }
  if (!surplus.empty() && manifest.privilege_gaps()->size() + manifest.privilege_doubts()->size() > 0) {
    findings.warning("the tools may need some of what follows: `guardc role` says why its list may not be complete");
  }
  for (const auto& [object, actions] : surplus) {
    std::string list;
    for (const auto& [action, columns] : actions) {
      list += (list.empty() ? "" : ", ") + action + (columns.empty() ? "" : " (" + columns + ")");
    }
    findings.warning(fmt::format("the credential holds more than the tools need: {} on {}", list, object));
  }
}

}  // namespace

Examination examine(const manifest::Manifest& manifest, Driver driver) {
  Findings findings;
  Pool pool(manifest, driver);
  auto connection = pool.connect();
  size_t prepared = 0;
  for (const manifest::Tool* tool : *manifest.tools()) {
    if (!connection) break;
    check_pinned_values(*tool, findings);
    if (const auto live = (*connection)->describe(*tool)) {
      ++prepared;
      compare_columns(*tool, *live, findings);
    } else {
      const Failure& failure = live.error();
      findings.error(
          fmt::format("{}: {}", view(tool->name()), failure.detail.empty() ? failure.message : failure.detail));
    }
    if (!(*connection)->reusable()) connection = pool.connect();
  }
  if (const auto credential = connection.and_then([](const auto& session) { return session->credential(); })) {
    check_credential(manifest, *credential, findings);
  } else {
    findings.error(credential.error().message);
  }
  return findings.conclude(prepared, manifest.tools()->size());
}

}  // namespace guard
