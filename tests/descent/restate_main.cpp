// restate DIALECT: answers each line of standard input with its restatement, or an empty line if it is refused.

#include <iostream>

#include "tests/descent/restate.h"

int main(int argc, char** argv) {
  const auto dialect = guard::dialect_named(argc == 2 ? argv[1] : "");
  if (!dialect) return 2;
  for (std::string line; std::getline(std::cin, line);) {
    guard::sql::Arena arena;
    const auto parsed = parse_by_descent(*dialect, line, arena);
    std::cout << (parsed.faults.empty() ? restate(*parsed.query, line) : "") << '\n';
  }
}
