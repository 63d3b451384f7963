#pragma once

// What the parts of a diff share.

#include <map>
#include <optional>
#include <string>

#include "src/audit/diff.h"
#include "src/audit/words.h"

namespace guard::audit {

// One side of a bound, where a long double holds every 64-bit integer and every double exactly.
struct Bound {
  long double value = 0;
  std::string text;
};

enum class Looser : uint8_t { Higher, Lower };

// The changes of one tool, or of the server.
class ChangeLog {
 public:
  ChangeLog(std::vector<Change>& changes, std::string_view tool) : changes_(changes), tool_(tool) {}

  void add(Change change) {
    change.tool = tool_;
    changes_.push_back(std::move(change));
  }

  // An absent bound is the loosest. `name` is empty where the subject says it all.
  void compare_bound(std::string_view kind, std::string_view subject, std::string_view name, Looser looser,
                     const std::optional<Bound>& before, const std::optional<Bound>& after);

  // For a restriction that is on or off.
  void compare_guard(std::string_view kind, std::string_view subject, bool before, bool after,
                     std::string_view when_lost, std::string_view when_gained);

 private:
  std::vector<Change>& changes_;
  std::string_view tool_;
};

inline Bound bound_of(uint64_t value) { return {static_cast<long double>(value), std::to_string(value)}; }

// Calls `visit(key, before, after)` in order of key, with null for the side that lacks it. Both are sorted by key.
template <class Map, class Visit>
void for_each_pair(const Map& before, const Map& after, Visit visit) {
  auto was = before.begin();
  auto is = after.begin();
  while (was != before.end() || is != after.end()) {
    const bool in_before = is == after.end() || (was != before.end() && was->first <= is->first);
    const bool in_after = was == before.end() || (is != after.end() && is->first <= was->first);
    visit((in_before ? was : is)->first, in_before ? &was->second : nullptr, in_after ? &is->second : nullptr);
    if (in_before) ++was;
    if (in_after) ++is;
  }
}

// Those of `items` that `others` lacks.
std::vector<std::string> missing_from(std::vector<std::string> others, std::vector<std::string> items);

bool same_chain(const List<manifest::ValueSource>& before, const List<manifest::ValueSource>& after);

// The statement and its params.
void compare_inputs(ChangeLog& log, Dialect dialect, const manifest::Tool& before, const manifest::Tool& after);

// Tables, columns, scopes and routines. `before` is null for a new tool.
void compare_reach(ChangeLog& log, Dialect dialect, const manifest::Tool* before, const manifest::Tool& after);

void compare_servers(ChangeLog& log, const Subject& before, const Subject& after);

}  // namespace guard::audit
