#pragma once

#include "grammar/sql/descent/lexer.h"
#include "src/base/dialect.h"

namespace guard::sql::mysql {

class Lexer final : public descent::Lexer {
 public:
  Lexer(Dialect dialect, std::string_view text, descent::Reading reading, Arena& arena)
      : descent::Lexer(text, reading, arena), dialect_(dialect) {}

 private:
  descent::Lexeme next() override;
  descent::Lexeme lexeme();
  void skip_space();
  bool skip_block_comment();
  bool enter_code_comment();
  bool skip_delimiter_command();
  size_t word_end(size_t at) const;
  descent::Lexeme word();
  descent::Lexeme number();
  descent::Lexeme string(descent::Lex kind, size_t open);
  descent::Lexeme bytes();
  descent::Lexeme variable();
  descent::Lexeme question_mark();

  Dialect dialect_;
  bool in_code_comment_ = false;
  bool ansi_quotes_ = false;
  descent::Lexeme last_;
  // Where a word that is glued to a dot ends, and where one starts.
  size_t before_dot_ = std::string_view::npos;
  size_t after_dot_ = std::string_view::npos;
};

}  // namespace guard::sql::mysql
