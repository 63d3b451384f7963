#pragma once

#include <optional>
#include <string_view>

#include "grammar/sql/postgres/lexer.h"

namespace guard::sql::postgres {

enum class PieceKind : uint8_t {
  Statement,
  Generator,  // ended by \gexec, so its results are run as statements
  Unclosed,   // a quote or a comment in it takes the rest of the script
  Command,    // of psql, from its backslash
};

struct Piece {
  PieceKind kind = PieceKind::Statement;
  std::string_view text;  // from its first token to its last, without the `;`
};

// Cuts a script where psql would, and passes over the data of COPY.
class Splitter {
 public:
  explicit Splitter(std::string_view text) : text_(text), lexer_(text) {}

  std::optional<Piece> next();

 private:
  size_t line_end(size_t offset) const;
  Piece command(size_t begin);
  Piece statement(Lexeme first);
  void skip_copy_data(std::string_view statement);

  std::string_view text_;
  Lexer lexer_;
};

}  // namespace guard::sql::postgres
