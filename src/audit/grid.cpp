#include "src/audit/grid.h"

#include <algorithm>

#include "src/report/printable.h"

namespace guard::audit {

std::string aligned(const std::vector<Row>& rows, std::string_view indent) {
  constexpr size_t gap = 2;
  std::vector<size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], report::cell_width(row[i]));
  }
  std::string text;
  for (const Row& row : rows) {
    text += indent;
    for (size_t i = 0; i < row.size(); ++i) {
      report::append_printable(text, row[i]);
      if (i + 1 < row.size()) text.append(widths[i] + gap - report::cell_width(row[i]), ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace guard::audit
