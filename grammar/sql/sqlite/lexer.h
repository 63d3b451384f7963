#pragma once

#include "grammar/sql/descent/lexer.h"

namespace guard::sql::sqlite {

class Lexer final : public descent::Lexer {
 public:
  using descent::Lexer::Lexer;

 private:
  descent::Lexeme next() override;
  void skip_space();
  descent::Lexeme number();
  descent::Lexeme blob();
  descent::Lexeme bracketed_name();
  descent::Lexeme named_placeholder();
};

}  // namespace guard::sql::sqlite
