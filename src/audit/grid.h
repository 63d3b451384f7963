#pragma once

#include <string>
#include <vector>

namespace guard::audit {

using Row = std::vector<std::string>;

// Lines for a terminal, with the cells made printable and aligned in columns.
std::string aligned(const std::vector<Row>& rows, std::string_view indent = {});

}  // namespace guard::audit
