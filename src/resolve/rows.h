#pragma once

// All the columns of a FROM item at once: for `*`, a whole row, NATURAL or an alias list.

#include "src/resolve/context.h"

namespace guard::resolve {

// The columns that `*` gives, in order. False if there are more that are not known.
bool expand(Context& context, Range& range, Vec<Field>& fields, Span span);

// Reads the columns that expand() cannot list.
void read_unlisted(Context& context, Range& range, const Touch& touch);
void read_whole_row(Context& context, Range& range, const Touch& touch);

}  // namespace guard::resolve
