#include "src/drivers/mysql/grants.h"

#include <fmt/core.h>

#include <algorithm>

#include "src/drivers/dsn_text.h"

namespace guard::mysql_driver {
namespace {

class GrantReader {
 public:
  explicit GrantReader(std::string_view line) : rest_(line) {}

  bool take(std::string_view text) {
    const bool found = rest_.starts_with(text);
    if (found) rest_.remove_prefix(text.size());
    return found;
  }

  // A name in backticks, or else the text up to the first of `ends`.
  std::string name(std::initializer_list<std::string_view> ends) {
    const bool quoted = take("`");
    std::string name;
    while (!rest_.empty()) {
      if (quoted
              ? take("`") && !rest_.starts_with('`')
              : std::any_of(ends.begin(), ends.end(), [&](std::string_view end) { return rest_.starts_with(end); })) {
        break;
      }
      name += rest_.front();
      rest_.remove_prefix(1);
    }
    return name;
  }

 private:
  std::string_view rest_;
};

void add_danger(const HeldPrivilege& held, Credential& credential) {
  std::string danger = "holds " + held.action;
  if (held.kind) danger += fmt::format(" on {}.{}", held.schema, held.name.empty() ? "*" : held.name);
  if (std::ranges::find(credential.dangers, danger) == credential.dangers.end()) credential.dangers.push_back(danger);
}

}  // namespace

void add_grant(std::string_view line, Credential& credential) {
  GrantReader reader(line);
  if (!reader.take("GRANT ")) return;
  std::vector<HeldPrivilege> granted;
  do {
    const std::string action = reader.name({",", " (", " ON ", " TO "});
    if (reader.take(" (")) {
      do {
        granted.push_back({.action = action, .column = reader.name({",", ")"})});
      } while (reader.take(", "));
      reader.take(")");
    } else {
      granted.push_back({action});
    }
  } while (reader.take(", ") || reader.take(","));
  // Otherwise it grants a role, whose privileges have lines of their own.
  if (!reader.take(" ON ")) return;

  const bool routine = reader.take("FUNCTION ") || reader.take("PROCEDURE ");
  const std::string schema = reader.name({".", " TO "});
  const std::string name = reader.take(".") ? reader.name({" TO "}) : "*";
  if (line.ends_with(" WITH GRANT OPTION")) granted.push_back({"GRANT OPTION"});
  const bool on_server = schema == "*" || granted.front().action == "PROXY";
  for (HeldPrivilege& held : granted) {
    if (!on_server) {
      using enum manifest::ObjectKind;
      held.kind = routine ? Function : name == "*" ? Schema : Table;
      held.schema = schema;
      if (name != "*") held.name = name;
    }
    if (is_one_of(held.action, {"FILE", "SUPER", "ALL PRIVILEGES"})) {
      add_danger(held, credential);
    } else if (held.action != "USAGE") {
      credential.privileges.push_back(std::move(held));
    }
  }
}

}  // namespace guard::mysql_driver
