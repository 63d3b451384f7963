#pragma once

#include <span>
#include <string>
#include <vector>

#include "grammar/guardfile/reporter.h"
#include "src/model/guardfile.h"

namespace guard::guardfile {

enum class GrantKind : uint8_t { Sql, Http, Graphql, Proxy };

enum class InputKind : uint8_t { Path, Query, WireName, Body, MappingRoot, MappingTarget, Variable, Param };

struct Input {
  std::string_view name;
  InputKind kind = InputKind::Path;
};

// A `can` or `proxy`, as far as the nodes that refer to it need to know it.
struct Grant {
  Node node;
  std::string tool;  // empty where the node gives no name
  GrantKind kind = GrantKind::Sql;
  bool destructive = false;
  bool plain = false;         // it has only `sql` and `describe`, and pins no param
  std::vector<Input> inputs;  // but for a SQL grant's params
  SqlGrant* sql = nullptr;    // null for one with no statement to check

  std::vector<Input> all_inputs() const;
  bool has_input(std::string_view name, std::initializer_list<InputKind> kinds) const;
};

// Checks each `can` and `proxy`, and adds it to the guardfile.
std::vector<Grant> read_grants(std::span<const Node> nodes, const UniqueNames& clients, Guardfile& guardfile,
                               Reporter& report);

// Reports a name that MCP does not allow.
void check_tool_name(std::string_view name, Location location, Reporter& report);

}  // namespace guard::guardfile
