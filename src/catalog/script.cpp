#include "src/catalog/script.h"

#include <array>

#include "grammar/sql/ddl/script.h"
#include "src/base/text.h"
#include "src/catalog/sqlite_file.h"
#include "src/catalog/words.h"

namespace guard::catalog {
namespace {

namespace ddl = sql::ddl;
// The comments that part a file into its way up and its way down, in lower case and without spaces.
struct Markers {
  std::string_view up;  // empty where the file starts with it
  std::string_view down;
  bool takes_options = false;
};

constexpr std::array<Markers, 8> section_markers{{
    {"+gooseup", "+goosedown"},
    {"+migrateup", "+migratedown", true},
    {"migrate:up", "migrate:down", true},
    {"upmigration", "downmigration"},   // node-pg-migrate
    {"up", "down"},                     // the sqlite package of npm
    {"!ups", "!downs"},                 // Play
    {"", "createabove/dropbelow----"},  // tern
    {"", "//@undo"},                    // MyBatis
}};

bool is_comment(std::string_view line) { return line.starts_with("--") || line.starts_with('#'); }

std::string comment_key(std::string_view line) {
  std::string key;
  constexpr size_t longest = 100;
  if (!is_comment(line)) return key;
  for (const char c : line.substr(std::min(line.find_first_not_of("-# \t"), line.size()), longest)) {
    if (c != ' ' && c != '\t') key += ascii_lower(c);
  }
  return key;
}

std::vector<Span> up_sections(const Source& source) {
  const std::string_view text = source.text();
  const auto start = static_cast<uint32_t>(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  std::vector<Span> sections{{start, static_cast<uint32_t>(text.size())}};
  bool going_up = true;
  bool saw_sql = false;
  const Markers* in_use = nullptr;
  for (size_t begin = start; begin < text.size();) {
    const size_t end = std::min(text.find('\n', begin), text.size());
    const std::string_view line = trim(text.substr(begin, end - begin));
    const std::string key = comment_key(line);
    saw_sql |= !line.empty() && !is_comment(line);
    for (const Markers& markers : key.empty() ? std::span<const Markers>() : section_markers) {
      const auto is = [&](std::string_view marker) {
        return markers.takes_options ? key.starts_with(marker) : key == marker;
      };
      // A plain "Up" is only a comment unless it opens the file, and so is a "Down" without it.
      const bool unmistakable = markers.down.find_first_of("+:!/") != std::string_view::npos;
      if (is(markers.up) && (unmistakable || !saw_sql)) {
        if (going_up) sections.back().end = static_cast<uint32_t>(begin);
        sections.push_back({static_cast<uint32_t>(end), static_cast<uint32_t>(text.size())});
        going_up = true;
        in_use = &markers;
      } else if (is(markers.down) && going_up && (unmistakable || in_use == &markers)) {
        sections.back().end = static_cast<uint32_t>(begin);
        going_up = false;
      }
    }
    begin = end + 1;
  }
  return sections;
}

std::string_view keep_rewritten(std::string_view text, Script& script) {
  if (!script.rewritten) script.rewritten = std::make_unique<sql::Arena>(text.size());
  return script.rewritten->text(text);
}

// Flyway fills in ${schema}. before a name, and Go's templates {{ .Schema }}. Spaces in its place leave the name in the
// default schema, and every offset.
std::string_view without_schema_placeholders(std::string_view text, Script& script) {
  if (text.find("}.") == std::string_view::npos && text.find("}\".") == std::string_view::npos &&
      text.find("}`.") == std::string_view::npos)
    return text;
  std::string copy(text);
  for (size_t brace = copy.find('{', 1); brace != std::string_view::npos; brace = copy.find('{', brace + 1)) {
    const size_t at = brace - 1;
    const bool doubled = copy[at] == '{';
    if (!doubled && copy[at] != '$') continue;
    size_t close = copy.find_first_of(doubled ? "}{\n'" : "}{ \n", at + 2);
    if (close == std::string_view::npos || copy[close] != '}') continue;
    close += doubled ? 1 : 0;
    if (copy[close] != '}') continue;
    const size_t quotes =
        at > 0 && (copy[at - 1] == '"' || copy[at - 1] == '`') && copy[close + 1] == copy[at - 1] ? 1 : 0;
    const size_t length = close + 2 + 2 * quotes - at;
    if (copy[close + 1 + quotes] == '.') copy.replace(at - quotes, length, length, ' ');
  }
  return keep_rewritten(copy, script);
}

// Where a tool ends a statement at a comment, the `;` may be missing. One takes the comment's place.
std::string_view with_semicolons(std::string_view text, Script& script) {
  std::string copy;
  for (size_t at = text.find("\n--"); at != std::string_view::npos; at = text.find("\n--", at + 1)) {
    const std::string_view line = trim(text.substr(at + 1, text.find('\n', at + 1) - at - 1));
    if (!is_one_of(comment_key(line),
                   {"+goosestatementend", "+migratestatementend", ">statement-breakpoint", "bun:split", ";;"}) ||
        trim(text.substr(0, at)).ends_with(';')) {
      continue;
    }
    if (copy.empty()) copy = text;
    copy.replace(at + 1, line.size(), line.size(), ' ')[at + 1] = ';';
  }
  return copy.empty() ? text : keep_rewritten(copy, script);
}

void forget_rolled_back(std::vector<ddl::Change>& changes) {
  size_t kept = 0;
  std::optional<size_t> begun;
  for (const ddl::Change& change : changes) {
    const auto* transaction = std::get_if<ddl::Transaction>(&change.node);
    if (transaction == nullptr || *transaction == ddl::Transaction::Commit) changes[kept++] = change;
    if (transaction == nullptr || change.condition != nullptr) continue;
    if (*transaction == ddl::Transaction::Rollback) kept = begun.value_or(kept);
    begun = *transaction == ddl::Transaction::Begin ? std::optional(begun.value_or(kept)) : std::nullopt;
  }
  changes.resize(kept);
}

tl::expected<const Source*, std::string> read_source(Dialect dialect, const std::string& path, ScriptKind kind,
                                                     Files& files) {
  if (kind == ScriptKind::SqlOrDatabase && is_sqlite_database(path)) {
    if (dialect != Dialect::Sqlite)
      return tl::unexpected<std::string>("it is a SQLite database, and the dialect is not sqlite");
    return sqlite_schema_text(path).map([&](std::string text) { return &files.overlay(path, std::move(text)); });
  }
  auto source = files.read(path);
  const std::string_view text = source ? (*source)->text() : "";
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    return tl::unexpected<std::string>("it is UTF-16; save it as UTF-8");
  if (text.starts_with("PGDMP")) return tl::unexpected<std::string>("it is a pg_dump archive; use the plain format");
  return source;
}

}  // namespace

Passage Portion::read() const {
  constexpr size_t first_block_bytes = 2048;
  auto arena = std::make_unique<sql::Arena>(first_block_bytes);
  auto changes = read_changes(*arena);
  forget_rolled_back(changes);
  return {section, std::move(changes), std::move(arena)};
}

tl::expected<Script, std::string> open_script(Dialect dialect, const std::string& path, ScriptKind kind, Files& files) {
  const auto source = read_source(dialect, path, kind, files);
  if (!source) return tl::unexpected(source.error());
  Script script{*source, kind == ScriptKind::Foreign};
  for (const Span span : script.foreign ? std::vector<Span>() : up_sections(**source)) {
    const Location section{*source, span};
    const std::string_view text = with_semicolons(without_schema_placeholders(section.text(), script), script);
    for (ddl::Portion& portion : ddl::cut_script(dialect, text))
      script.portions.push_back({section, std::move(portion)});
  }
  return script;
}

}  // namespace guard::catalog
