#pragma once

#include <string>
#include <vector>

#include "grammar/sql/tree/tree.h"

namespace guard::sql {

enum class FaultKind : uint8_t { Syntax, MultipleStatements, StatementKind, Placeholder, Unsupported };

// Why a front end does not vouch for a text.
struct Fault {
  FaultKind kind = FaultKind::Syntax;
  Span span;
  std::string message;
  std::string help;
};

// Any fault refuses the statement. A tree beside faults only serves to report more in one run.
struct Parsed {
  const Query* query = nullptr;
  std::vector<Fault> faults;
};

enum class TokenKind : uint8_t { Word, QuotedName, String, Number, Placeholder, Symbol };

struct Token {
  TokenKind kind = TokenKind::Symbol;
  Span span;
};

}  // namespace guard::sql
