#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/audit/subject.h"

namespace guard::audit {

enum class Verdict : uint8_t { Widened, Review, Narrowed };

constexpr std::string_view name_of(Verdict verdict) {
  return std::array<std::string_view, 3>{"widened", "review", "narrowed"}.at(static_cast<size_t>(verdict));
}

struct ChangedSql {
  std::string before;
  std::string after;
};

// Reads as "KIND SUBJECT: WHAT DETAIL". Only `tool`, `subject`, `detail` and `sql` may hold the user's text.
struct Change {
  Verdict verdict = Verdict::Review;
  std::string_view kind;
  std::string subject;
  std::string what;
  std::string detail;
  std::optional<ChangedSql> sql;
  std::string tool;  // empty for the whole server

  // `quote` is given each piece of the user's text.
  std::string message(std::string (*quote)(std::string_view) = nullptr) const;
};

struct Diff {
  std::vector<Change> changes;            // the server's, then each tool's, the widenings first
  std::vector<std::string> not_compared;  // the tools on both sides that are not SQL

  size_t count(Verdict verdict) const { return std::ranges::count(changes, verdict, &Change::verdict); }
};

Diff compare(const Subject& before, const Subject& after);

}  // namespace guard::audit
