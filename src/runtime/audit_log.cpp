#include "src/runtime/audit_log.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cerrno>
#include <ctime>
#include <system_error>

#include "src/runtime/json_text.h"

namespace guard {
namespace {

std::string utc_now() {
  std::timespec now{};
  std::timespec_get(&now, TIME_UTC);
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%T", ::gmtime_r(&now.tv_sec, &parts));
  return fmt::format("{}.{:03}Z", text.data(), now.tv_nsec / 1'000'000);
}

}  // namespace

tl::expected<AuditLog, std::string> AuditLog::open(const std::string& path, std::string manifest_digest) {
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  std::FILE* file = descriptor < 0 ? nullptr : ::fdopen(descriptor, "a");
  if (file == nullptr) {
    return tl::unexpected(
        fmt::format("cannot open the audit log {}: {}", path, std::generic_category().message(errno)));
  }
  std::setvbuf(file, nullptr, _IONBF, 0);
  return AuditLog(file, std::move(manifest_digest));
}

void AuditLog::record(std::string_view tool, const Outcome& outcome, Clock::duration taken) const {
  std::string line =
      fmt::format(R"({{"time":"{}","manifest":"{}","tool":{},"outcome":"{}","duration_ms":{:.3f})", utc_now(), digest_,
                  tool.empty() ? "null" : json_string(tool), outcome ? "ok" : name_of(outcome.error().code),
                  std::chrono::duration<double, std::milli>(taken).count());
  if (outcome) {
    line += fmt::format(R"(,"rows":{},"truncated":{})", outcome->rows, outcome->truncated);
    if (outcome->rows_affected) line += fmt::format(R"(,"rows_affected":{})", *outcome->rows_affected);
    if (outcome->replayed) line += R"(,"replayed":true)";
  } else if (outcome.error().aftermath == Aftermath::FateUnknown) {
    line += R"(,"fate_unknown":true)";
  }
  line += "}\n";
  if (std::fwrite(line.data(), 1, line.size(), file_.get()) != line.size()) {
    std::fprintf(stderr, "guardrun: cannot write to the audit log (%s): %s",
                 std::generic_category().message(errno).c_str(), line.c_str());
  }
}

}  // namespace guard
