#pragma once

#include <cstdio>
#include <memory>
#include <string>

#include "src/drivers/driver.h"
#include "src/runtime/answer.h"

namespace guard {

// One JSON line for each call. It holds no argument, row or error message. Safe to share between threads.
class AuditLog {
 public:
  // Appends to `path`, or makes it readable by its owner alone.
  static tl::expected<AuditLog, std::string> open(const std::string& path, std::string manifest_digest);

  // `tool` is empty where the caller named none that exists.
  void record(std::string_view tool, const Outcome& outcome, Clock::duration taken) const;

 private:
  AuditLog(std::FILE* file, std::string digest) : file_(file, std::fclose), digest_(std::move(digest)) {}

  std::shared_ptr<std::FILE> file_;
  std::string digest_;
};

}  // namespace guard
