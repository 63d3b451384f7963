#include <simdjson.h>
#include <sodium.h>

#include <stdexcept>

#include "src/audit/diff_output.h"
#include "src/audit/inspect.h"
#include "src/audit/json_output.h"
#include "src/audit/role.h"
#include "src/drivers/sqlite/connection.h"
#include "src/runtime/mcp.h"
#include "src/runtime/service.h"
#include "src/runtime/tool_list.h"
#include "tests/fuzz/targets.h"

namespace guard::fuzz {
namespace {

using guard::manifest::digest_bytes;
using guard::manifest::Verified;

const Verified& tools() {
  static const Verified verified = Verified::from_bytes(compiled_tools()).value();
  return verified;
}

// A right size and digest, or nothing would get past them.
std::string resealed(std::string bytes) {
  if (bytes.size() < digest_bytes + sizeof(uint32_t)) return bytes;
  auto* data = reinterpret_cast<uint8_t*>(bytes.data());
  const size_t size = bytes.size() - digest_bytes;
  flatbuffers::WriteScalar(data, static_cast<uint32_t>(size - sizeof(uint32_t)));
  crypto_generichash_blake2b(data + size, digest_bytes, data, size, nullptr, 0);
  return bytes;
}

}  // namespace

void manifest(std::string_view input) {
  const audit::Subject original{tools()};
  const auto loaded = Verified::from_bytes(resealed(std::string(input)));
  if (!loaded) return;
  const audit::Subject subject{*loaded};
  audit::print_text(subject, [](std::string_view) {});
  audit::print_json(subject, [](std::string_view) {});
  audit::render(audit::compare(original, subject), audit::DiffFormat::Markdown);
  std::ignore = audit::role_script(**loaded, {"agent"});
  tool_list_json(**loaded);
  const Service service(*loaded, sqlite_driver::driver);
  for (const auto* tool : *(*loaded)->tools()) std::ignore = service.dry_run(guard::manifest::view(tool->name()), {});
}

void mcp(std::string_view input) {
  static Service service(tools(), sqlite_driver::driver);
  static const McpServer server(service, "0");
  std::string reply;
  McpChannel channel;
  server.handle(input, reply, channel);
  static simdjson::dom::parser parser;
  if (!reply.empty() && (reply.find('\n') != std::string::npos || parser.parse(reply).error() != simdjson::SUCCESS)) {
    throw std::logic_error("the reply is not one line of JSON: " + reply);
  }
}

}  // namespace guard::fuzz
