#pragma once

#include <httplib.h>

#include <mutex>

#include "src/drivers/driver.h"
#include "src/runtime/mcp.h"

namespace guard {

// One HTTP request, as the protocol sees it.
class HttpChannel final : public McpChannel {
 public:
  HttpChannel(const httplib::Request& request, httplib::Response& response);

  const McpHeaders* headers() const override { return &headers_; }
  void on_initialize() override;
  bool closed() const override;

 private:
  const httplib::Request& request_;
  httplib::Response& response_;
  const McpHeaders headers_;
  const Clock::time_point arrival_ = Clock::now();
  mutable std::once_flag socket_found_;
  mutable int socket_ = -1;
};

}  // namespace guard
