#include "grammar/guardfile/family.h"

#include <algorithm>

#include "grammar/guardfile/scalars.h"

namespace guard::guardfile {

std::optional<Located<std::string_view>> other_family(Node root) {
  using Sign = Located<std::string_view>;
  if (const Node upstream = root.child("mcp-upstream")) return Sign{"upstream proxy", upstream.name_location()};
  const Node wrap = root.child("wrap");
  if (!wrap) return std::nullopt;

  Node exec, dialect, spec;
  bool grant_has_block = false;
  for (const Node node : wrap.children()) {
    const std::string_view name = node.name();
    if (name == "can") {
      // No other family holds SQL, so beside it a sign is a stray node, and the SQL must still be checked.
      if (node.child("sql")) return std::nullopt;
      grant_has_block = grant_has_block || node.has_block();
    } else if (!exec && is_one_of(name, {"exec", "passthrough", "allow"})) {
      exec = node;
    } else if (!dialect && name == "mcp" && is_one_of(first_text(node), {"stdio", "http"})) {
      dialect = node;
    } else if (!spec && is_one_of(name, {"spec", "action", "fetch"})) {
      spec = node;
    }
  }
  const std::vector<Value> words = wrap.arguments();
  const auto words_are = [&](std::initializer_list<std::string_view> expected) {
    return std::ranges::equal(words, expected, {}, &Value::text);
  };
  if (words.size() == 3 && words[0].text == "mcp" && words[1].text == "upstream" && !grant_has_block) {
    return Sign{"upstream proxy", wrap.head()};
  }
  if (!grant_has_block && words_are({"ward", "mcp", "aws", "ssm"})) return Sign{"SSM", wrap.head()};
  if (!grant_has_block && words_are({"ward", "mcp", "aws", "s3"})) return Sign{"S3", wrap.head()};
  if (exec) return Sign{"exec", exec.name_location()};
  if (dialect) return Sign{"MCP dialect", dialect.name_location()};
  if (spec) return Sign{"spec-driven", spec.name_location()};
  return std::nullopt;
}

}  // namespace guard::guardfile
