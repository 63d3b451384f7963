#include "src/runtime/tool_list.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "src/runtime/json_text.h"
#include "src/runtime/schema_tools.h"
#include "src/runtime/service.h"

namespace guard {
namespace {

using manifest::view;

struct Listed {
  std::string_view name;
  std::string_view title;
  std::string description;
  std::string_view input_schema;
  std::string_view output_schema;
  bool read_only = true;
  bool destructive = false;
  bool idempotent = true;
};

std::vector<Listed> listed_tools(const manifest::Manifest& manifest) {
  std::vector<Listed> tools;
  for (const manifest::Tool* tool : *manifest.tools()) {
    tools.push_back({view(tool->name()), view(tool->title()), tool->description()->str(), view(tool->input_schema()),
                     view(tool->output_schema()), !needs_writable_transaction(*tool), tool->destructive(),
                     tool->idempotent()});
  }
  for (const SchemaTool& tool : schema_tools(manifest)) {
    tools.push_back({tool.name, tool.title, std::string(tool.description), tool.input_schema, tool.output_schema});
  }
  for (const manifest::WithheldTool* tool : *manifest.withheld()) {
    tools.push_back({view(tool->name()), view(tool->name()), explain(*tool), R"({"type":"object","properties":{}})",
                     R"({"type":"object"})"});
  }
  std::sort(tools.begin(), tools.end(), [](const Listed& a, const Listed& b) { return a.name < b.name; });
  return tools;
}

}  // namespace

std::string tool_list_json(const manifest::Manifest& manifest) {
  std::string out = "[";
  for (const Listed& tool : listed_tools(manifest)) {
    fmt::format_to(std::back_inserter(out),
                   R"({}{{"name":{},"title":{},"description":{},"inputSchema":{},"outputSchema":{},"annotations":)"
                   R"({{"readOnlyHint":{},"destructiveHint":{},"idempotentHint":{},"openWorldHint":false}}}})",
                   out.size() > 1 ? "," : "", json_string(tool.name), json_string(tool.title),
                   json_string(tool.description), tool.input_schema, tool.output_schema, tool.read_only,
                   tool.destructive, tool.idempotent);
  }
  return std::move(out) + ']';
}

}  // namespace guard
