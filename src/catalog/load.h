#pragma once

#include <functional>
#include <span>

#include "src/base/diagnostic.h"
#include "src/base/files.h"
#include "src/catalog/catalog.h"

namespace guard::catalog {

// The columns of a query, or nothing where they cannot all be told. The resolver, which lies above, supplies it.
using DescribeQuery = std::function<std::optional<std::vector<Column>>(const Body&, const Catalog&)>;

// Replays files, folders, globs and SQLite databases in order. A path from the command line has no location. The
// error is a path that cannot be read, with the reason.
tl::expected<std::shared_ptr<const Catalog>, Located<std::string>> load(Dialect dialect,
                                                                        std::span<const Located<std::string>> paths,
                                                                        Files& files, const DescribeQuery& describe,
                                                                        Diagnostics& diagnostics);

}  // namespace guard::catalog
