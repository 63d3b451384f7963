#pragma once

#include "src/resolve/context.h"

namespace guard::resolve {

// Of a join's two sides, those whose rows count only if they meet its condition.
std::span<Range* const> filtered_sides(sql::JoinKind kind, std::span<Range* const> both);

// Reads and merges the columns of USING and NATURAL.
Range& join_ranges(Context& context, const sql::Join& join, Range& left, Range& right,
                   std::span<Range* const> filtered);

}  // namespace guard::resolve
