#include "src/manifest/contents.h"

#include <algorithm>
#include <cmath>

#include "src/manifest/manifest.h"

namespace guard::manifest {
namespace {

template <class Enum>
bool known(Enum value) {
  return value <= Enum::MAX;
}

bool known(Operations operations) { return (operations | Operations::ANY) == Operations::ANY; }

// An absent vector passes.
template <class Vector, class Test>
bool all(const Vector* items, Test test) {
  return items == nullptr || std::all_of(items->begin(), items->end(), test);
}

bool valid_chain(const flatbuffers::Vector<flatbuffers::Offset<ValueSource>>* chain) {
  return all(chain, [](const ValueSource* source) { return known(source->provider()); });
}

bool valid_scalar(const Scalar* scalar) {
  return scalar == nullptr || (known(scalar->kind()) && std::isfinite(scalar->number()) &&
                               (scalar->kind() != ScalarKind::String || scalar->text() != nullptr));
}

bool valid_bound(const Scalar* bound) {
  return bound == nullptr ||
         (valid_scalar(bound) && (bound->kind() == ScalarKind::Integer || bound->kind() == ScalarKind::Number));
}

bool valid_param(const Param* param) {
  return known(param->type()) && known(param->when_omitted()) && known(param->format()) &&
         valid_scalar(param->default_value()) && valid_bound(param->minimum()) && valid_bound(param->maximum()) &&
         all(param->one_of(), valid_scalar) && param->max_length() >= -1 && param->min_items() >= -1 &&
         param->max_items() >= -1 && valid_chain(param->pinned()) &&
         (param->pinned() == nullptr || param->pinned()->size() > 0) &&
         all(param->placeholders(),
             [](const Placeholder* use) { return known(use->role()) && known(use->expected()); });
}

bool valid_table(const ReachedTable* table, const Tool& tool) {
  return known(table->operations()) && known(table->direct_operations()) && known(table->function_operations()) &&
         all(table->columns(), [](const ReachedColumn* column) { return known(column->operations()); }) &&
         all(table->scopes(), [&](const Scope* scope) {
           return scope->param() < tool.params()->size() && tool.params()->Get(scope->param())->pinned() != nullptr;
         });
}

std::string_view invalid_part(const Tool& tool) {
  if (view(tool.statement()).find('\0') != std::string_view::npos) return "statement";
  if (!known(tool.placeholder_style()) ||
      (tool.placeholder_style() == PlaceholderStyle::None) != (tool.params()->size() == 0)) {
    return "placeholder style";
  }
  if (!all(tool.params(), valid_param)) return "param";
  if (!all(tool.own_writes(), [&](const Write* write) { return tool.writes() && known(write->kind()); })) {
    return "kind of write";
  }
  if (tool.max_rows() == 0) return "row limit";
  if (!all(tool.result(), [](const ResultColumn* column) { return known(column->type()); })) return "result column";
  if (!all(tool.tables(), [&](const ReachedTable* table) { return valid_table(table, tool); })) return "reach";
  return {};
}

bool valid_limits(const Limits& limits) {
  return limits.max_bytes() > 0 && limits.statement_timeout_ms() > 0 &&
         (limits.rate_count() == 0) == (limits.rate_window_ns() == 0);
}

}  // namespace

std::string_view invalid_part(const Manifest& manifest) {
  if (!known(manifest.engine())) return "engine";
  if (!valid_chain(manifest.dsn()) || (manifest.dsn()->size() == 0 && manifest.tools()->size() > 0))
    return "DSN source";
  if (!valid_limits(*manifest.limits())) return "limit";
  if (!all(manifest.redactions(), [](auto redaction) { return known(static_cast<Redaction>(redaction)); })) {
    return "redaction";
  }
  if (!all(manifest.privileges(),
           [](const Privilege* privilege) { return known(privilege->kind()) && known(privilege->action()); })) {
    return "privilege";
  }
  std::string_view previous;
  for (const Tool* tool : *manifest.tools()) {
    if (view(tool->name()) <= previous) return "order of tools";
    previous = view(tool->name());
    if (const std::string_view part = invalid_part(*tool); !part.empty()) return part;
  }
  return {};
}

}  // namespace guard::manifest
