#include "src/guardc/audit_input.h"

#include <fmt/core.h>

#include "src/base/input_limits.h"
#include "src/compile/freeze.h"

namespace guard::cli {
namespace {

tl::expected<audit::Subject, Exit> compile_subject(const std::string& path, std::string text,
                                                   const compile::Outside& outside) {
  if (text.size() > limits::file_bytes) {
    return tl::unexpected(
        trouble(fmt::format("cannot read {}: larger than the limit of {} MiB", path, limits::file_bytes >> 20)));
  }
  const auto checked = check_guardfile(path, outside, {}, std::move(text));
  if (!checked) return tl::unexpected(checked.error());
  auto manifest = manifest::Verified::from_bytes(freeze(checked->analysis));
  if (!manifest) {
    // A value whose only source is one that a manifest cannot name.
    report_findings(dropped_guards(checked->analysis, compile::OtherGrants::LeaveOut), {}, Stream::Error);
    return tl::unexpected(trouble(fmt::format("the manifest of {} would be {}", path, manifest.error())));
  }
  audit::Subject subject{std::move(*manifest)};
  for (const auto& guard : checked->analysis.guardfile.unenforced_guards) {
    subject.foreign_guards.push_back(guard.value);
    std::erase_if(subject.foreign_guard_texts.emplace_back(guard.location.text()),
                  [](unsigned char c) { return c <= ' ' || c == '"'; });
  }
  return subject;
}

}  // namespace

AuditInput read_audit_input(const std::string& path) {
  // Read once, as the path may be a pipe.
  auto bytes = read_file(path, limits::manifest_bytes);
  if (!bytes) return tl::unexpected(fmt::format("cannot read {}: {}", path, bytes.error()));
  if (!manifest::looks_like_manifest(*bytes)) return AuditFile{path, std::move(*bytes)};
  auto manifest = manifest::Verified::from_bytes(std::move(*bytes));
  if (!manifest) return tl::unexpected(fmt::format("{} is {}", path, manifest.error()));
  return AuditFile{path, std::move(*manifest)};
}

tl::expected<audit::Subject, Exit> open_subject(AuditInput input, const compile::Outside& outside) {
  if (!input) return tl::unexpected(trouble(input.error()));
  if (auto* text = std::get_if<std::string>(&input->content))
    return compile_subject(input->path, std::move(*text), outside);
  if (!outside.policy_path.empty() || !outside.schema_paths.empty()) {
    complain(fmt::format("warning: {} is already compiled, so --schema and --policy do not apply to it", input->path));
  }
  return audit::Subject{std::get<manifest::Verified>(std::move(input->content))};
}

}  // namespace guard::cli
