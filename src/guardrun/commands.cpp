#include "src/guardrun/commands.h"

#include <fmt/core.h>
#include <simdjson.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

#include "src/base/files.h"
#include "src/base/text.h"
#include "src/guardrun/modules.h"
#include "src/guardrun/stdio_transport.h"
#include "src/guardrun/stop_signal.h"
#include "src/runtime/doctor.h"
#include "src/runtime/json_text.h"
#include "src/runtime/service.h"

namespace guard {
namespace {

template <class T>
T or_throw(tl::expected<T, std::string> outcome) {
  if (!outcome) throw std::runtime_error(outcome.error());
  if constexpr (!std::is_void_v<T>) return std::move(*outcome);
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

manifest::Verified open_manifest(const RunOptions& options) {
  return or_throw(manifest::Verified::open(options.manifest, options.expected_digest));
}

Driver driver_for(const manifest::Verified& manifest) {
  return or_throw(load_driver(manifest::dialect_of(manifest->engine())));
}

Service start_service(const RunOptions& options) {
  const manifest::Verified manifest = open_manifest(options);
  if (options.dry_run) return {manifest, Driver{}};
  std::optional<AuditLog> audit_log;
  if (options.audit_path) audit_log = or_throw(AuditLog::open(*options.audit_path, manifest.digest()));
  return {manifest, driver_for(manifest), audit_log};
}

Outcome call_with_text(Service& service, const RunOptions& options) {
  std::string text = options.arguments == "-" ? or_throw(read_descriptor(STDIN_FILENO)) : options.arguments;
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  simdjson::dom::parser parser;
  simdjson::dom::element arguments;
  if (const auto error = parser.parse(text).get(arguments)) {
    return fail(ErrorCode::InvalidArgument,
                fmt::format("cannot read the arguments as JSON: {}", simdjson::error_message(error)));
  }
  return options.dry_run ? service.dry_run(options.tool, &arguments) : service.call(options.tool, &arguments);
}

}  // namespace

int run_call(const RunOptions& options) {
  Service service = start_service(options);
  const Outcome outcome = call_with_text(service, options);
  print((outcome ? outcome->json : failure_json(outcome.error())) + '\n');
  return outcome ? exit_clean : exit_refused;
}

int run_serve(const RunOptions& options) {
  const int stop_signal = watch_stop_signals();
  Service service = start_service(options);
  const McpServer server(service, options.version);
  if (!options.over_http) {
    const StdioThreads threads{.most = service.threads_needed(), .for_quick_calls = service.calls_worth_overlapping()};
    if (serve_stdio(server, threads, stop_signal)) return exit_clean;
    throw std::runtime_error("cannot write to standard output");
  }
  HttpOptions http = options.http;
  if (const char* token = std::getenv("GUARDRUN_TOKEN")) {
    http.bearer_token = trim(token);
    if (http.bearer_token.empty()) throw std::runtime_error("GUARDRUN_TOKEN is set but empty");
  }
  or_throw(or_throw(load_http_transport()).serve(server, http, service.threads_needed(), stop_signal));
  return exit_clean;
}

int run_doctor(const RunOptions& options) {
  const manifest::Verified manifest = open_manifest(options);
  const Examination examination = examine(*manifest, driver_for(manifest));
  print(examination.report);
  return examination.healthy ? exit_clean : exit_refused;
}

}  // namespace guard
