#pragma once

#include <string_view>

#include "grammar/sql/descent/cursor.h"

namespace guard::sql::descent {

// The rules of a dialect that other grammars build on. Each reads at the cursor, stops before the first lexeme that is
// not its own, and throws SyntaxError. Trees point into the text and the arena.
class Parser : public Cursor {
 public:
  using Cursor::Cursor;
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  virtual ~Parser() = default;

  // A quoted name or an unreserved word; in SQLite a string too.
  virtual bool at_name() const = 0;
  Name name(std::string_view what = "a name");
  // a, a.b or a.b.c
  Path path(std::string_view what = "a name");
  // (a, b)
  List<Name> name_list();

  // A column's type. In MySQL it takes in the length, UNSIGNED, ZEROFILL, BINARY and CHARACTER SET, none of which is
  // part of the name, and stops before COLLATE. In SQLite it may be absent, and then the path is empty.
  virtual TypeName type_name() = 0;

  // NEW.x is a ColumnRef, as is a routine's variable. RAISE() is an Operation.
  virtual const Expr* expression() = 0;
  // MySQL's `DEFAULT -1 NOT NULL` needs one operand with its signs, and no operator after it.
  virtual const Expr* operand() = 0;

  // A query alone. INTO a routine's own variables leaves Query::into unset.
  virtual const Query* query() = 0;

  // A query, INSERT, REPLACE, UPDATE or DELETE.
  virtual bool at_query_or_write() const = 0;
  virtual const Query* query_or_write() = 0;

 protected:
  // The lexeme at the cursor as a name, whatever its kind.
  Name take_name();
  // The ")" after items joined by commas.
  void close_list();
};

}  // namespace guard::sql::descent
