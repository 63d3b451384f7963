#pragma once

#include "src/resolve/context.h"

namespace guard::resolve {

Value resolve_expr(Context& context, const sql::Expr& expr, Scope& scope);
void resolve_if_any(Context& context, const sql::Expr* expr, Scope& scope);
void resolve_all(Context& context, sql::Exprs exprs, Scope& scope);
Vec<Value> resolve_each(Context& context, sql::Exprs exprs, Scope& scope);

// A condition that must hold for a row of `filtered` to count.
void resolve_filter(Context& context, const sql::Expr* condition, Scope& scope, std::span<Range* const> filtered);

// Records what a value of this type shows beyond itself: a catalog, or a table's columns.
void note_type(Context& context, const sql::TypeName& type);

// Whether it stands for any number of columns: `t.*` or `(row).*`.
bool spreads(const sql::Expr& expr);

// Tells a placeholder what its place calls for. Any other value is left alone.
void expect(Context& context, const Value& value, ValueType type, PlaceholderRole role = PlaceholderRole::Value);

}  // namespace guard::resolve
