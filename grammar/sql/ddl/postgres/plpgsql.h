#pragma once

// Takes the control flow out of PL/pgSQL, and leaves the SQL for libpg_query. That library's own reader of the
// language crashes on some valid functions, and rejects others for want of a catalog.

#include <string_view>
#include <vector>

#include "grammar/sql/ddl/condition.h"

namespace guard::sql::postgres {

enum class StepKind : uint8_t {
  Statement,    // without its INTO
  Expressions,  // what may follow SELECT
  Dynamic,      // the expression that EXECUTE runs
  Lookup,       // what an IF asks of the system catalogs
};

// Which failures the handlers pass over, around a step that is alone in its block. Each includes those before it.
enum class Forgiven : uint8_t {
  None,
  NothingToDo,  // its object is missing, or there already
  Others,       // WHEN OTHERS
  Named,        // some other failure is expected
};

struct Step {
  StepKind kind = StepKind::Statement;
  std::string_view text;
  const ddl::Condition* condition = nullptr;
  const ddl::Lookup* lookup = nullptr;
  Forgiven forgiven = Forgiven::None;
};

struct Procedure {
  std::vector<Step> steps;
  std::vector<std::string_view> variables;
  std::vector<std::string_view> assigned_columns;
  // It assigns to NEW whole, or gives NEW or OLD another name.
  bool loses_track_of_row = false;
};

// Throws a Refusal for what is not PL/pgSQL. The result points into `body` and `arena`.
Procedure read_plpgsql(std::string_view body, Arena& arena);

}  // namespace guard::sql::postgres
