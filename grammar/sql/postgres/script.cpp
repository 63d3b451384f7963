#include "grammar/sql/postgres/script.h"

#include "grammar/sql/postgres/script_reader.h"
#include "grammar/sql/postgres/splitter.h"
#include "src/base/text.h"

namespace guard::sql::postgres {
namespace {

bool only_talks_to_the_user(const Lexeme& command) {
  return command.text.starts_with('d') ||
         command.is_any({".",      "a",          "cd",    "conninfo", "copy", "echo",   "encoding", "f",
                         "g",      "gset",       "gx",    "h",        "l",    "o",      "out",      "p",
                         "prompt", "pset",       "qecho", "restrict", "set",  "setenv", "getenv",   "t",
                         "timing", "unrestrict", "unset", "warn",     "x"});
}

std::string_view file_argument(std::string_view arguments) {
  if (arguments.starts_with('\'')) return arguments.substr(1, arguments.find('\'', 1) - 1);
  return arguments.substr(0, arguments.find_first_of(" \t;"));
}

// psql's own commands.
class Client {
 public:
  explicit Client(ScriptReader& reader) : reader_(reader) {}

  // False where the script ends.
  bool run(std::string_view line) {
    Lexer lexer(line, 1);
    const Lexeme command = lexer.next();
    const std::string_view arguments = trim(line.substr(lexer.offset()));
    if (command.text == "c" || command.is("connect")) {
      reader_.add(ddl::Connect{});
    } else if (command.is_any({"i", "ir", "include", "include_relative"})) {
      reader_.add(ddl::Include{file_argument(arguments)});
    } else if (command.is("if")) {
      conditions_.push_back(line);
    } else if (command.is("endif")) {
      if (!conditions_.empty()) conditions_.pop_back();
    } else if (command.is_any({"q", "quit"})) {
      return !conditions_.empty();
    } else if (!command.is_any({"elif", "else"}) && !only_talks_to_the_user(command)) {
      reader_.add(ddl::Unreadable{"a psql command that may change the schema", line});
    }
    return true;
  }

  std::string_view condition() const { return conditions_.empty() ? std::string_view() : conditions_.back(); }

 private:
  ScriptReader& reader_;
  std::vector<std::string_view> conditions_;
};

}  // namespace

std::vector<ddl::Change> read_script(std::string_view text, Arena& arena) {
  ScriptReader reader(text, arena);
  Client client(reader);
  Splitter splitter(text);
  while (const std::optional<Piece> piece = splitter.next()) {
    reader.move_to(piece->text, client.condition());
    if (piece->kind != PieceKind::Command) {
      reader.read(*piece);
    } else if (!client.run(piece->text)) {
      break;
    }
  }
  return std::move(reader).changes();
}

}  // namespace guard::sql::postgres
