#include "src/catalog/outline.h"

#include <algorithm>
#include <array>
#include <optional>

#include "src/catalog/words.h"

namespace guard::catalog {
namespace {

using Words = std::span<const std::string_view>;

std::string_view word_at(Words words, size_t at) { return at < words.size() ? words[at] : std::string_view(); }

std::optional<Verb> verb_of(std::string_view word) {
  if (word == "create") return Verb::Create;
  if (word == "alter") return Verb::Alter;
  if (word == "drop") return Verb::Drop;
  if (word == "rename") return Verb::Rename;
  return std::nullopt;
}

std::optional<Subject> subject_of(std::string_view word) {
  if (is_one_of(word, {"table", "tables", blank})) return Subject::Table;
  if (word == "view") return Subject::View;
  if (word == "trigger" || word == "rule") return Subject::Trigger;
  if (is_one_of(word, {"function", "procedure", "aggregate", "routine"})) return Subject::Routine;
  if (word == "schema") return Subject::Schema;
  if (is_one_of(word, {"index",      "policy",    "type",   "domain",     "role",    "user",        "group",
                       "database",   "extension", "event",  "sequence",   "default", "publication", "subscription",
                       "statistics", "collation", "server", "tablespace", "text",    "system",      "login"})) {
    return Subject::Other;
  }
  return std::nullopt;
}

// Moves past a dotted name, and gives its last two parts.
std::pair<std::string_view, std::string_view> take_name(Words words, size_t& at) {
  while (is_one_of(word_at(words, at), {"if", "not", "exists", "only"})) ++at;
  std::pair<std::string_view, std::string_view> name{{}, word_at(words, at++)};
  for (; word_at(words, at) == "."; at += 2) name = {name.second, word_at(words, at + 1)};
  at = std::min(at, words.size());
  return name;
}

// The place of the subject that follows a verb at `at` - 1.
std::optional<size_t> find_subject(Words words, size_t at) {
  constexpr size_t farthest = 20;
  bool in_options = false;
  for (const size_t last = std::min(words.size(), at + farthest); at < last; ++at) {
    const auto subject = subject_of(words[at]);
    // MySQL's DEFINER names an account, which may be any word.
    if (subject && (!in_options || (subject != Subject::Other && words[at] != blank))) return at;
    in_options |= is_one_of(words[at], {"algorithm", "definer", "sql"});
    const bool modifier = is_one_of(
        words[at], {"or", "replace", "temp", "temporary", "global", "local", "unlogged", "foreign", "virtual", "unique",
                    "materialized", "recursive", "constraint", "online", "ignore", "fulltext", "spatial", "vector"});
    if (words[at] == ";" || (!modifier && !in_options)) break;
  }
  return std::nullopt;
}

// The column of ALTER [COLUMN] name TYPE ..., SET ... or DROP ..., unless that changes what the column shows.
std::string_view altered_column(Words clause) {
  const size_t at = word_at(clause, 1) == "column" ? 2 : 1;
  const std::string_view action = word_at(clause, at + 1);
  const bool in_place =
      action == "type" || (is_one_of(action, {"set", "drop", "add"}) &&
                           is_one_of(word_at(clause, at + 2), {"data", "default", "not", "generated", "identity"}));
  return word_at(clause, 0) == "alter" && in_place ? clause[at] : std::string_view();
}

bool clause_keeps_columns(Words clause) {
  const std::string_view first = word_at(clause, 0);
  const std::string_view second = word_at(clause, 1);
  if (!altered_column(clause).empty()) return true;
  if (first == "add" || first == "drop") {
    return is_one_of(second, {"constraint", "index", "key", "primary", "unique", "foreign", "check", "fulltext",
                              "spatial", "partition"});
  }
  if (first == "rename" || first == "alter") return is_one_of(second, {"constraint", "index", "key"});
  if (first == "set") return second != "schema";
  return is_one_of(
      first, {"owner",   "enable",    "disable",        "force",   "no",         "validate",  "cluster",   "replica",
              "convert", "engine",    "auto_increment", "comment", "algorithm",  "lock",      "attach",    "detach",
              "reset",   "character", "default",        "collate", "row_format", "partition", "reorganize"});
}

// Calls `action` with each run of words between the commas that stand `depth` parentheses deep.
template <class Action>
void for_each_clause(Words words, int depth, Action action) {
  size_t start = 0;
  int level = 0;
  for (size_t at = 0; at < words.size(); ++at) {
    const bool opens = words[at] == "(" && ++level == depth;
    level -= static_cast<int>(words[at] == ")");
    if (!opens && (words[at] != "," || level != depth)) continue;
    action(words.subspan(start, at - start));
    start = at + 1;
  }
  action(words.subspan(start));
}

}  // namespace

bool Phrase::has(std::string_view word) const { return std::ranges::find(rest, word) != rest.end(); }

std::vector<std::string_view> Phrase::names_after(std::string_view word) const {
  std::vector<std::string_view> names;
  for (size_t at = 0; at < rest.size();) {
    if (rest[at++] != word) continue;
    if (word_at(rest, at) == "(") ++at;
    if (const std::string_view found = take_name(rest, at).second; !found.empty()) names.push_back(found);
  }
  return names;
}

bool Phrase::may_change_columns() const {
  bool changes = false;
  for_each_clause(rest, 0, [&](Words clause) { changes |= !clause_keeps_columns(clause); });
  return changes;
}

std::vector<std::string_view> Phrase::altered_columns() const {
  std::vector<std::string_view> names;
  for_each_clause(rest, 0, [&](Words clause) { names.push_back(altered_column(clause)); });
  std::erase(names, "");
  return names;
}

std::vector<std::string_view> Phrase::generated_columns() const {
  std::vector<std::string_view> names;
  const auto look = [&](Words clause) {
    size_t at = 0;
    while (is_one_of(word_at(clause, at), {"add", "alter", "modify", "column", "if", "not", "exists", "("})) ++at;
    if (word_at(clause, at) == "change") at += word_at(clause, at + 1) == "column" ? 3 : 2;
    const std::array as{std::string_view("as"), std::string_view("(")};
    if (at < clause.size() && !std::ranges::search(clause.subspan(at + 1), as).empty()) names.push_back(clause[at]);
  };
  const bool in_parentheses = verb == Verb::Create || (word_at(rest, 0) == "add" && word_at(rest, 1) == "(");
  for_each_clause(rest, in_parentheses ? 1 : 0, look);
  return names;
}

std::vector<Phrase> outline(Words words) {
  std::vector<Phrase> phrases;
  bool open = false;
  for (size_t at = 0; at < words.size();) {
    const auto verb = verb_of(words[at]);
    const auto found = verb ? find_subject(words, at + 1) : std::nullopt;
    // ALTER TABLE has clauses such as DROP INDEX and DROP DEFAULT, which start no phrase.
    const bool is_clause = found && open && (subject_of(words[*found]) == Subject::Other || words[*found] == blank);
    if (!found || is_clause) {
      open &= words[at++] != ";";
      if (open) phrases.back().rest = {phrases.back().rest.data(), words.data() + at};
      continue;
    }
    at = *found + 1;
    const auto [schema, name] = take_name(words, at);
    phrases.push_back({*verb, *subject_of(words[*found]), schema, name, words.subspan(at, 0)});
    open = true;
  }
  return phrases;
}

bool starts_harmlessly(Words words) {
  for (size_t at = 0; at < words.size(); ++at) {
    const bool first = at == 0 || words[at - 1] == ";";
    if (first &&
        is_one_of(words[at], {"select", "with",   "insert",   "update",  "delete",   "replace", "merge",   "truncate",
                              "copy",   "grant",  "revoke",   "comment", "analyze",  "vacuum",  "reindex", "refresh",
                              "lock",   "notify", "optimize", "cluster", "reassign", "security"})) {
      return true;
    }
  }
  return false;
}

}  // namespace guard::catalog
