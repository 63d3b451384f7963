#pragma once

// The columns that a query gives.

#include "src/resolve/context.h"

namespace guard::resolve {

// If `defer`, puts off the reads behind one output, from here until end().
class Deferral {
 public:
  Deferral(Context& context, bool defer);

  // The reads that were put off, or null.
  Deferred* end(Span span);

 private:
  Context& context_;
  Deferred* deferred_ = nullptr;
  Deferred* outer_;
  size_t multiplying_calls_;
};

// A new last field, to be filled in.
Field& add_field(Context& context, Shape& shape, Span span);

// A select list or RETURNING.
void resolve_outputs(Context& context, sql::List<sql::Output> outputs, Scope& scope, Shape& shape, bool defer);

// Gives each field a Var of its own, so that a filter on it reaches `filtered` and nothing else.
void seal(Context& context, Shape& shape, std::span<Range* const> filtered);

}  // namespace guard::resolve
