#pragma once

#include <memory>
#include <string>
#include <tl/expected.hpp>
#include <vector>

#include "grammar/sql/ddl/change.h"
#include "grammar/sql/tree/arena.h"
#include "src/base/dialect.h"
#include "src/base/files.h"

namespace guard::catalog {

enum class ScriptKind : uint8_t {
  Sql,
  SqlOrDatabase,
  Foreign,  // a migration in another language
};

// One file, read into changes.
struct Script {
  struct Section {
    Location location;
    sql::List<sql::ddl::Change> changes;
  };

  const Source* source = nullptr;
  bool foreign = false;
  std::vector<Section> sections;
  std::unique_ptr<sql::Arena> arena;
};

// The error is the reason alone.
tl::expected<Script, std::string> read_script(Dialect dialect, const std::string& path, ScriptKind kind, Files& files);

}  // namespace guard::catalog
