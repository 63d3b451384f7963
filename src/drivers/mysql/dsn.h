#pragma once

#include <string>
#include <vector>

#include "src/drivers/driver.h"
#include "src/drivers/dsn_text.h"

namespace guard::mysql_driver {

enum class Tls : uint8_t { Off, Preferred, Unverified, Verified };

struct Dsn {
  std::string user;
  std::string password;
  std::string host = "127.0.0.1";
  uint16_t port = 3306;
  std::string socket;  // in place of the host and port
  std::string database;
  Tls tls = Tls::Off;
  std::string tls_ca;
  unsigned connect_timeout_seconds = default_connect_timeout_seconds;
  std::vector<DsnOption> variables;  // each value is SQL
};

// go-sql-driver's form, or a mysql:// or mariadb:// URL.
Fallible<Dsn> parse_dsn(std::string_view text);

}  // namespace guard::mysql_driver
