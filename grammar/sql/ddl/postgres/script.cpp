#include "grammar/sql/ddl/postgres/script.h"

#include "grammar/sql/ddl/postgres/script_reader.h"
#include "grammar/sql/ddl/postgres/splitter.h"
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
      ++open_ifs_;
    } else if (command.is("endif")) {
      if (open_ifs_ > 0) --open_ifs_;
    } else if (command.is_any({"q", "quit"})) {
      return open_ifs_ > 0;
    } else if (!command.is_any({"elif", "else"}) && !only_talks_to_the_user(command)) {
      reader_.add(ddl::Unreadable{"a psql command that may change the schema", line});
    }
    return true;
  }

  const ddl::Condition* condition() const { return open_ifs_ > 0 ? &ddl::unknown_condition : nullptr; }

 private:
  ScriptReader& reader_;
  size_t open_ifs_ = 0;
};

std::vector<Piece> pieces_of(std::string_view text) {
  std::vector<Piece> pieces;
  for (Splitter splitter(text); const std::optional<Piece> piece = splitter.next();) pieces.push_back(*piece);
  return pieces;
}

std::vector<ddl::Change> read_pieces(std::string_view text, std::span<const Piece> pieces, Arena& arena) {
  ScriptReader reader(text, arena);
  Client client(reader);
  for (const Piece& piece : pieces) {
    reader.move_to(piece.text, client.condition());
    if (piece.kind != PieceKind::Command) {
      reader.read(piece);
    } else if (!client.run(piece.text)) {
      break;
    }
  }
  return std::move(reader).changes();
}

// Whether it decides if other statements count.
bool governs_others(const Piece& piece) {
  if (piece.kind == PieceKind::Command) return Lexer(piece.text, 1).next().is_any({"if", "q", "quit"});
  return Lexer(piece.text).next().is_any({"rollback", "abort"});
}

}  // namespace

std::vector<ddl::Change> read_script(std::string_view text, Arena& arena) {
  return read_pieces(text, pieces_of(text), arena);
}

std::vector<ddl::Portion> cut_script(std::string_view text) {
  constexpr size_t portion_bytes = 2048;
  const std::vector<Piece> pieces = pieces_of(text);
  const size_t enough = std::ranges::any_of(pieces, governs_others) ? text.size() : portion_bytes;
  std::vector<ddl::Portion> portions;
  for (auto next = pieces.begin(); next != pieces.end();) {
    const auto first = next;
    for (size_t bytes = 0; next != pieces.end() && bytes < enough; ++next) bytes += next->text.size();
    portions.emplace_back(
        [text, own = std::vector(first, next)](Arena& arena) { return read_pieces(text, own, arena); });
  }
  return portions;
}

}  // namespace guard::sql::postgres
