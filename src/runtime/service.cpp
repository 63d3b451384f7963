#include "src/runtime/service.h"

#include <fmt/core.h>

#include <algorithm>

#include "src/base/text.h"
#include "src/runtime/json_text.h"
#include "src/runtime/result_writer.h"
#include "src/runtime/schema_tools.h"

namespace guard {
namespace {

using manifest::view;

const manifest::WithheldTool* find_withheld(const manifest::Manifest& manifest, std::string_view name) {
  const auto& tools = *manifest.withheld();
  const auto found =
      std::find_if(tools.begin(), tools.end(), [&](const auto* tool) { return view(tool->name()) == name; });
  return found == tools.end() ? nullptr : *found;
}

const SchemaTool* find_schema_tool(const manifest::Manifest& manifest, std::string_view name) {
  const auto tools = schema_tools(manifest);
  const auto found =
      std::find_if(tools.begin(), tools.end(), [&](const SchemaTool& tool) { return tool.name == name; });
  return found == tools.end() ? nullptr : &*found;
}

// A place among the calls that max-concurrent counts.
class Place {
 public:
  Place(std::atomic<uint32_t>& running, uint32_t limit) : running_(running) {
    uint32_t count = running.load();
    do {
      taken_ = limit == 0 || count < limit;
    } while (taken_ && !running.compare_exchange_weak(count, count + 1));
  }
  Place(const Place&) = delete;
  Place& operator=(const Place&) = delete;
  ~Place() {
    if (taken_) --running_;
  }
  explicit operator bool() const { return taken_; }

 private:
  std::atomic<uint32_t>& running_;
  bool taken_ = false;
};

}  // namespace

std::string explain(const manifest::WithheldTool& tool) {
  const std::string_view alternative = view(tool.alternative());
  return fmt::format("This tool is withheld: {}{}", view(tool.reason()),
                     alternative.empty() ? "" : fmt::format(" (use {} instead)", alternative));
}

Service::Service(manifest::Verified manifest, Driver driver, std::optional<AuditLog> audit_log)
    : manifest_(std::move(manifest)),
      limits_(*manifest_->limits()),
      dialect_(manifest::dialect_of(manifest_->engine())),
      scrubber_(*manifest_),
      audit_log_(std::move(audit_log)),
      pool_(*manifest_, driver),
      idempotency_(std::chrono::milliseconds(limits_.idempotency_window_ms())),
      rate_limiter_(limits_.rate_count(), std::chrono::nanoseconds(limits_.rate_window_ns())) {}

bool Service::serves(std::string_view tool) const {
  return manifest_.find_tool(tool) != nullptr || find_schema_tool(*manifest_, tool) != nullptr ||
         find_withheld(*manifest_, tool) != nullptr;
}

size_t Service::threads_needed() const {
  constexpr size_t spare = 32;
  constexpr size_t most = 1024;
  return std::min<size_t>(std::max(limits_.max_concurrent(), limits_.pool_max()), most) + spare;
}

size_t Service::calls_worth_overlapping() const {
  if (dialect_ == Dialect::Sqlite) return 1;
  const size_t allowed = limits_.max_concurrent();
  return allowed > 0 ? std::min(allowed, pool_.max_connections()) : pool_.max_connections();
}

Outcome Service::call(std::string_view tool, Arguments arguments, const CancelCheck& cancelled) {
  if (!audit_log_) return answer(tool, arguments, cancelled);
  const auto start = Clock::now();
  Outcome outcome = answer(tool, arguments, cancelled);
  audit_log_->record(serves(tool) ? tool : "", outcome, Clock::now() - start);
  return outcome;
}

Outcome Service::dry_run(std::string_view name, Arguments arguments) const {
  const manifest::Tool* tool = manifest_.find_tool(name);
  if (tool == nullptr) {
    return answer_without_statement(name, arguments).map([&](const Answer&) {
      return Answer{fmt::format(R"({{"allow":true,"tool":{},"writes":false}})", json_string(name))};
    });
  }
  return bind_arguments(*tool, dialect_, arguments).map([&](const Binding&) {
    return Answer{fmt::format(R"({{"allow":true,"tool":{},"writes":{},"max_rows":{}{}}})", json_string(name),
                              tool->writes(), tool->max_rows(),
                              tool->writes() ? fmt::format(R"(,"max_writes":{})", tool->max_writes()) : "")};
  });
}

Outcome Service::answer(std::string_view name, Arguments arguments, const CancelCheck& cancelled) {
  const manifest::Tool* tool = manifest_.find_tool(name);
  if (tool == nullptr) return answer_without_statement(name, arguments);
  const auto binding = bind_arguments(*tool, dialect_, arguments);
  if (!binding) return tl::unexpected(binding.error());

  const Place place(running_, limits_.max_concurrent());
  if (!place) {
    return fail(ErrorCode::RateLimited, fmt::format("max-concurrent is {}, and that many calls are running; try again",
                                                    limits_.max_concurrent()));
  }
  if (!binding->idempotency_key) return execute(*tool, *binding, cancelled);
  return idempotency_.once(name, *binding, cancelled, [&] { return execute(*tool, *binding, cancelled); });
}

Outcome Service::answer_without_statement(std::string_view name, Arguments arguments) const {
  if (const auto* withheld = find_withheld(*manifest_, name)) {
    return fail(ErrorCode::ForbiddenPolicy, explain(*withheld));
  }
  if (const auto* built_in = find_schema_tool(*manifest_, name)) return built_in->answer(*manifest_, arguments);
  std::vector<std::string_view> names;
  for (const manifest::Tool* tool : *manifest_->tools()) names.push_back(view(tool->name()));
  return fail(ErrorCode::InvalidArgument, unknown_name("tool", name, names));
}

Fallible<void> Service::await_turn(const CancelCheck& cancelled) {
  if (limits_.rate_count() == 0) return {};
  const auto turn = rate_limiter_.book(Clock::now(), std::chrono::milliseconds(limits_.statement_timeout_ms()));
  if (!turn) return fail(ErrorCode::RateLimited, "the rate-limit leaves no turn within statement-timeout; try later");
  while (Clock::now() < *turn) {
    if (cancelled()) return call_cancelled();
    std::this_thread::sleep_until(std::min(*turn, Clock::now() + cancellation_interval));
  }
  return {};
}

Outcome Service::execute(const manifest::Tool& tool, const Binding& binding, const CancelCheck& cancelled) try {
  if (const auto turn = await_turn(cancelled); !turn) return tl::unexpected(turn.error());
  std::optional<ResultWriter> writer;
  const auto written = pool_.with_connection(cancelled, [&](Connection& connection) -> Fallible<Written> {
    if (cancelled()) return call_cancelled();
    return connection.run({tool, binding.values, writer.emplace(tool, limits_.max_bytes(), scrubber_), cancelled});
  });
  if (!written) return tl::unexpected(written.error());
  return Answer{.json = writer->finish(*written),
                .rows = writer->row_count(),
                .rows_affected = tool.writes() ? std::optional(written->rows) : std::nullopt,
                .truncated = writer->truncated()};
} catch (const std::exception&) {
  return fail(ErrorCode::Internal, "guardrun ran out of memory or threads",
              tool.writes() ? Aftermath::FateUnknown : Aftermath::Settled);
}

}  // namespace guard
