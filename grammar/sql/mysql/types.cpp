#include <fmt/core.h>

#include "grammar/sql/mysql/grammar.h"

namespace guard::sql::mysql {

const Expr* Grammar::cast() {
  const Span first = advance().span;
  expect("(");
  const Expr* value = expression();
  if (!mariadb() && accept("at", "time", "zone")) {
    accept("interval");
    expect(Lex::String, "a time zone in quotes");
    if (!at("as", "datetime")) fail_expecting("AS DATETIME");
  }
  expect("as");
  const TypeName type = cast_type();
  expect(")");
  return make(first, Cast{value, type});
}

const Expr* Grammar::convert() {
  const Lexeme& word = advance();
  expect("(");
  const Expr* value = expression();
  if (accept("using")) {
    charset_name();
    expect(")");
    return keyword_call(word, arena().list({value}));
  }
  if (!accept(",")) fail_expecting_any({",", "using"});
  const TypeName type = cast_type();
  expect(")");
  return make(word.span, Cast{value, type});
}

// A cast takes far fewer types than a column does.
TypeName Grammar::cast_type() {
  const Lexeme& first = peek();
  std::string_view name = first.key;
  if (accept_any("signed", "unsigned")) {
    accept_any("int", "integer");
    return {.path = path_of(name, first.span)};
  }
  if (!mariadb() && accept("national")) {
    expect_any("char", "character");
    name = "nchar";
  } else if (accept_any("char", "character")) {
    name = "char";
  } else if (accept_any("dec", "decimal")) {
    name = "decimal";
  } else if (accept_any("float", "float4")) {
    name = "float";
  } else if (accept_any("double", "float8")) {
    name = "double";
    if (!mariadb()) accept("precision");
  } else if (mariadb() && accept("interval")) {
    expect("day_second");
  } else if (!accept_any("binary", "nchar", "date", "time", "datetime") &&
             !(mariadb() ? accept_any("int", "integer", "varchar", "uuid", "inet4", "inet6")
                         : accept_any("json", "year", "real", "point", "linestring", "polygon", "multipoint",
                                      "multilinestring", "multipolygon", "geometrycollection", "geomcollection"))) {
    if (!at(Lex::Word)) fail_expecting("a type");
    fail(first.span, fmt::format("a value cannot be cast to `{}`", first.text),
         "the usual types are SIGNED, UNSIGNED, DECIMAL, DOUBLE, CHAR, BINARY, DATE, TIME and DATETIME");
  }
  const bool fixed = name == "date" || name == "json" || name == "year" || name == "int" || name == "integer" ||
                     (name == "double" && !mariadb());
  const TypeName type{.path = path_of(name, first.span), .has_modifiers = !fixed && accept("(")};
  if (name == "varchar" && !type.has_modifiers) fail_expecting("a length in parentheses");
  if (type.has_modifiers) {
    expect(Lex::Integer, "a number");
    if (accept(",")) expect(Lex::Integer, "a number");
    expect(")");
  }
  if (name == "char" || name == "varchar") {
    charset_options();
    if (mariadb() && accept("collate") && !accept("default")) collation_name();
  }
  return type;
}

TypeName Grammar::type_name() {
  // MariaDB dumps some types as mariadb_schema.date.
  if (peek(1).key == ".") rewind(position() + 2);
  const Span first = peek().span;
  if (at_any("signed", "unsigned")) fail(first, "this is a type only in a cast", "write BIGINT or BIGINT UNSIGNED");
  std::string words(descent::lower_case(expect(Lex::Word, "a type").text, arena()));
  const bool is_prefix = words == "national" || words == "nchar" || words == "long";
  while (at_any("precision", "varying") ||
         (is_prefix && at_any("char", "character", "varchar", "varbinary") && peek(1).key != "set")) {
    words += ' ';
    words += advance().key;
  }
  const TypeName type{.path = path_of(arena().text(words), since(first)), .has_modifiers = accept("(")};
  if (type.has_modifiers) {
    do {
      if (!at(Lex::Integer) && !at(Lex::String) && !at(Lex::Bytes)) fail_expecting("a length or a value");
      advance();
    } while (accept(","));
    close_list();
  } else if (words == "varchar" || words == "varbinary") {
    fail_expecting("a length in parentheses");
  }
  while (accept_any("signed", "unsigned", "zerofill")) {
  }
  charset_options();
  return type;
}

void Grammar::charset_options() {
  accept("binary");
  if (accept("charset") || accept("character", "set") || accept("char", "set")) {
    charset_name();
  } else {
    accept_any("ascii", "unicode", "byte");
  }
  accept("binary");
}

void Grammar::charset_name() {
  if (!at_bare_alias() && !at("binary")) fail_expecting("a character set");
  advance();
}

void Grammar::collation_name() {
  if (!at_bare_alias()) fail_expecting("a collation");
  advance();
}

}  // namespace guard::sql::mysql
