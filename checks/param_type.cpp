#include <array>

#include "checks/findings.h"
#include "checks/sql_rules.h"

namespace guard::checks {
namespace {

bool fits(Dialect dialect, const Param& param, const PlaceholderUse& use) {
  const TypeKind wanted = use.expected.kind;
  const bool postgres = dialect == Dialect::Postgres;
  if (wanted == TypeKind::Json || use.expected == ValueType{}) return true;
  // Outside PostgreSQL a list is JSON text, which may be stored or cast but hardly equals a column.
  if (param.list && !postgres) return wanted == TypeKind::Text && (use.cast || use.role == PlaceholderRole::Value);
  // A string can spell a PostgreSQL array.
  if (param.list != use.expected.array) return !param.list && param.type == ParamType::String;
  if (wanted == TypeKind::Any) return true;
  const bool fractional = wanted == TypeKind::Decimal || wanted == TypeKind::Float;
  switch (param.type) {
    case ParamType::String:
      return use.cast || (wanted != TypeKind::Integer && wanted != TypeKind::Float && wanted != TypeKind::Boolean);
    case ParamType::Integer:
      return wanted == TypeKind::Integer || fractional || (use.cast && wanted == TypeKind::Text) ||
             (!postgres && wanted == TypeKind::Boolean) || (dialect == Dialect::Sqlite && wanted != TypeKind::Text);
    case ParamType::Number:
      return fractional || (use.cast && wanted == TypeKind::Text);
    case ParamType::Boolean:
      return wanted == TypeKind::Boolean || use.cast || (!postgres && wanted == TypeKind::Integer);
  }
  return false;
}

void check_param_type(const Subject& subject, Findings& findings) {
  if (subject.grant == nullptr) return;
  constexpr std::array<std::string_view, 4> type_names = {"string", "integer", "number", "boolean"};
  const std::vector<Param>& params = subject.grant->params;
  for (const PlaceholderUse& use : subject.reach.placeholders) {
    if (use.number == 0 || use.number > params.size()) continue;
    const Param& param = params[use.number - 1];
    if (fits(subject.dialect, param, use) || (param.list && use.role == PlaceholderRole::InListItem)) continue;
    Diagnostic& finding = findings.add(
        Origin{use.span}, fmt::format("param `{}` is declared as {}{}, but is used as {}{}", param.name,
                                      param.list ? "a list of " : "", type_names.at(static_cast<size_t>(param.type)),
                                      use.expected.array ? "an array of " : "", name_of(use.expected.kind)));
    finding.related.push_back({"declared here", param.location});
    finding.help = "change its `type`, or check the order of the params";
  }
}

}  // namespace

constinit const Rule param_type{
    .name = "param-type",
    .severity = Severity::Warning,
    .summary = "A param's declared type does not fit where it is used",
    .why =
        "The value would be refused by the database, or converted in a way that matches other rows than were "
        "meant. What a place calls for is known from casts, from LIMIT and, with a schema, from the column that "
        "the param is compared with or stored in.",
    .example = R"kdl(statement "SELECT id FROM orders WHERE status = $1"
param "status" type="integer")kdl",
    .fix =
        "Change the param's `type`, or check the order of the params. Where the conversion is meant, write a "
        "cast.",
    .check = check_param_type,
};

}  // namespace guard::checks
