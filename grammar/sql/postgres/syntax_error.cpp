#include "grammar/sql/postgres/syntax_error.h"

#include <fmt/core.h>

#include <optional>

#include "grammar/sql/postgres/lexer.h"
#include "grammar/sql/postgres/postgres.h"
#include "src/base/scalar_text.h"

namespace guard::sql::postgres {
namespace {

constexpr size_t longest_quoted_token = 64;

// The token that the grammar stopped at, with its neighbours.
struct Scene {
  Lexeme before;
  Lexeme token;
  Lexeme after;
  Lexeme newer_call;  // the last SQL/JSON function before it
  bool in_merge = false;
};

size_t byte_offset(std::string_view text, int position) {
  for (size_t i = 0; i < text.size(); ++i) {
    if (starts_code_point(text[i]) && --position <= 0) return i;
  }
  return text.size();
}

Scene scene_at(std::string_view text, size_t offset) {
  Scene scene;
  Lexer lexer(text);
  for (scene.token = lexer.next(); scene.token && scene.token.span.end <= offset; scene.token = lexer.next()) {
    scene.before = scene.token;
    scene.in_merge = scene.in_merge || scene.token.is("merge");
    if (scene.token.is_any({"json_table", "json_query", "json_value", "json_exists", "json_object", "json_array",
                            "json_objectagg", "json_arrayagg", "json_serialize"})) {
      scene.newer_call = scene.token;
    }
  }
  scene.after = lexer.next();
  return scene;
}

std::optional<Fault> placeholder_slip(const Scene& scene) {
  for (const Lexeme& token : {scene.before, scene.token}) {
    if (token.kind == TokenKind::Symbol && token.text.ends_with('?')) {
      return foreign_placeholder({token.span.end - 1, token.span.end}, "?");
    }
  }
  const bool joined = scene.after.kind == TokenKind::Word && scene.after.span.begin == scene.token.span.end;
  if (joined && scene.token.is_any({":", "$", "%"})) {
    return foreign_placeholder({scene.token.span.begin, scene.after.span.end},
                               fmt::format("{}{}", scene.token.text, scene.after.text));
  }
  return std::nullopt;
}

std::string advice(const Scene& scene, std::string_view message) {
  const auto newer = [](std::string_view what, int version, std::string_view instead) {
    return fmt::format("{} needs PostgreSQL {}, and guardc has the grammar of {}; {}", what, version, grammar_version(),
                       instead);
  };
  if (message.ends_with("in FROM must have an alias")) return newer("leaving it out", 16, "add one: `(...) AS name`");
  if (message.starts_with("trailing junk after numeric")) {
    return newer("a number such as 1_000 or 0x1F", 16, "write plain digits, with a space after them");
  }
  if (scene.token.is("json") && scene.before.is_any({"is", "not"})) return newer("IS JSON", 16, "cast to jsonb");
  if (scene.token.is("local") && scene.before.is("at")) return newer("AT LOCAL", 17, "write AT TIME ZONE");
  if (scene.in_merge && scene.token.is("returning")) {
    return newer("MERGE ... RETURNING", 17, "use INSERT ... ON CONFLICT ... RETURNING");
  }
  if (scene.in_merge && scene.token.is("by")) return newer("WHEN NOT MATCHED BY", 17, "use a separate statement");
  if (scene.newer_call) {
    return newer(fmt::format("the SQL/JSON syntax of {}", scene.newer_call.name()), 17, "use the jsonb functions");
  }
  if (scene.token.text.starts_with('`') || scene.before.text.ends_with('`')) {
    return "PostgreSQL quotes names with \"double quotes\"";
  }
  if (scene.before.is(",") && scene.token.is_any({"from", "where", ")"})) return "remove the comma before it";
  return fmt::format("guardc has the grammar of {}", grammar_version());
}

}  // namespace

Fault foreign_placeholder(Span span, std::string_view written) {
  return {FaultKind::Placeholder, span, fmt::format("`{}` is not a placeholder in PostgreSQL", written),
          "write $1, $2 and so on, in the order of the params"};
}

Fault syntax_error(std::string_view text, std::string_view message, int position) {
  const Scene scene = scene_at(text, byte_offset(text, position));
  if (std::optional<Fault> slip = placeholder_slip(scene)) return *std::move(slip);

  // The library's own excerpt may be the rest of the text, or half of a character.
  const size_t excerpt = message.find(" at or near \"");
  std::string said(message.substr(0, excerpt));
  if (excerpt != std::string_view::npos && scene.token && scene.token.text.size() <= longest_quoted_token &&
      scene.token.kind != TokenKind::String) {
    said += fmt::format(" at `{}`", scene.token.text);
  }
  std::string help = advice(scene, said);
  return {FaultKind::Syntax, scene.token ? scene.token.span : scene.before.span, std::move(said), std::move(help)};
}

}  // namespace guard::sql::postgres
