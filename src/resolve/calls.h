#pragma once

// Decides which function a call means, and follows the schema's own into their bodies.

#include "grammar/sql/builtins/builtins.h"
#include "src/resolve/context.h"

namespace guard::resolve {

struct Called {
  explicit Called(Memory memory) : arguments(memory) {}

  std::string_view name;
  Value value;
  Vec<Value> arguments;
  const sql::Builtin* builtin = nullptr;        // if nothing else could answer
  const catalog::Function* function = nullptr;  // likewise
};

Called resolve_call(Context& context, const sql::Call& call, Scope& scope, Span span);
// A call whose arguments are resolved elsewhere.
Called resolve_callee(Context& context, const sql::Call& call, Scope& scope, Span span);
// A call of one argument that PostgreSQL lets be written as a field.
void call_by_name(Context& context, sql::Path name, Scope& scope, Span span);

// Whether only PostgreSQL's own operator can answer.
bool resolve_operator(Context& context, sql::Path symbol);

// Follows the functions of the schema's casts to this type, as far as they can be read.
void follow_casts(Context& context, const Value& operand, const sql::TypeName& type, Span span);

// Where a function's body is not held to the policy, the rows that it returns are still their table's. Otherwise null.
Range* rows_handed_out(Context& context, const Called& called, Span span);
// The columns that a call gives in FROM. One that gives a single plain value has one field, with no name.
Range& result_fields(Context& context, const Called& called, Span span);

// Resolves the statements of a function or trigger, which the position is already in.
void resolve_body(Context& context, const catalog::Body& body, Scope& scope);

}  // namespace guard::resolve
