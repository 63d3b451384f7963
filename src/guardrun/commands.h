#pragma once

#include <optional>
#include <string>

#include "src/guardrun/http_transport.h"
#include "src/manifest/manifest.h"

namespace guard {

inline constexpr int exit_clean = 0;
inline constexpr int exit_refused = 1;
inline constexpr int exit_unusable = 2;

struct RunOptions {
  std::string_view version;
  std::string manifest;
  std::string expected_digest;
  std::optional<std::string> audit_path;

  std::string tool;
  std::string arguments = "{}";
  bool dry_run = false;

  bool over_http = false;
  HttpOptions http;
};

// Each gives the exit status, or throws std::runtime_error if it cannot start.
int run_call(const RunOptions& options);
int run_serve(const RunOptions& options);
int run_doctor(const RunOptions& options);

}  // namespace guard
