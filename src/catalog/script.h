#pragma once

#include <memory>
#include <string>
#include <tl/expected.hpp>
#include <vector>

#include "grammar/sql/ddl/portion.h"
#include "src/base/dialect.h"
#include "src/base/files.h"

namespace guard::catalog {

enum class ScriptKind : uint8_t {
  Sql,
  SqlOrDatabase,
  Foreign,  // a migration in another language
};

// The changes of one portion, and the memory that they live in.
struct Passage {
  Location section;  // what their spans count from
  std::vector<sql::ddl::Change> changes;
  std::unique_ptr<sql::Arena> arena;
};

struct Portion {
  Location section;
  sql::ddl::Portion read_changes;

  // Without the work that is rolled back.
  Passage read() const;
};

// One file's way up, cut into portions but not yet parsed.
struct Script {
  const Source* source = nullptr;
  bool foreign = false;
  std::vector<Portion> portions;
  std::unique_ptr<sql::Arena> rewritten;  // the text that they read, where it is not the file's
};

// The error is the reason alone.
tl::expected<Script, std::string> open_script(Dialect dialect, const std::string& path, ScriptKind kind, Files& files);

}  // namespace guard::catalog
