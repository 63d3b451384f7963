#include "src/drivers/mysql/dsn.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "src/base/scalar_text.h"
#include "src/base/text.h"

namespace guard::mysql_driver {
namespace {

constexpr std::string_view expected_forms = "it is neither user:password@tcp(host:port)/database nor a mysql:// URL";

// Takes `user:password@` off the front of `text`.
std::string_view take_user(std::string_view text, Dsn& dsn) {
  const size_t mark = text.rfind('@');
  if (mark == std::string_view::npos) return text;
  std::tie(dsn.user, dsn.password) = split_at(text.substr(0, mark), ':');
  return text.substr(mark + 1);
}

Fallible<void> read_host(std::string_view address, Dsn& dsn) {
  const auto [host, port] = split_host_and_port(address);
  if (!host.empty()) dsn.host = host;
  const auto number = port.empty() ? dsn.port : parse_number<uint16_t>(port);
  if (!number) return bad_dsn("the port is not a number");
  dsn.port = *number;
  return {};
}

// `tcp(host:port)` or `unix(socket)`, each part optional.
Fallible<void> read_network(std::string_view text, Dsn& dsn) {
  auto [network, address] = split_at(text, '(');
  if (network.size() < text.size() && !address.ends_with(')')) return bad_dsn(expected_forms);
  address = address.substr(0, address.size() - 1);
  if (is_one_of(network, {"", "tcp", "tcp4", "tcp6"})) return read_host(address, dsn);
  if (network != "unix") return bad_dsn(expected_forms);
  dsn.socket = address.empty() ? "/tmp/mysql.sock" : address;
  return {};
}

std::optional<Tls> tls_named(const std::string& word) {
  if (is_one_of(word, {"false", "0", "disabled"})) return Tls::Off;
  if (word == "preferred") return Tls::Preferred;
  if (is_one_of(word, {"skip-verify", "required"})) return Tls::Unverified;
  if (is_one_of(word, {"true", "1", "verify_ca", "verify_identity"})) return Tls::Verified;
  return std::nullopt;
}

// Whole seconds, rounded up, from a duration of one unit.
std::optional<unsigned> seconds_of(std::string_view duration) {
  const size_t unit_at = std::min(duration.find_first_not_of("0123456789."), duration.size());
  const auto amount = parse_number<double>(duration.substr(0, unit_at));
  const std::string_view unit = duration.substr(unit_at);
  if (!amount || *amount > 1e6 || !is_one_of(unit, {"ms", "s", "m"})) return std::nullopt;
  return static_cast<unsigned>(std::ceil(*amount * (unit == "ms" ? 0.001 : unit == "m" ? 60 : 1)));
}

// The Go driver's own options are in camel case, but for these. We pin what they would set, or have no use for it.
bool is_client_option(std::string_view key) {
  return is_one_of(key, {"charset", "collation", "loc", "compress", "strict"}) || key != ascii_lower(key);
}

Fallible<void> adopt(const DsnOption& option, Dsn& dsn) {
  const auto& [key, value] = option;
  if (is_one_of(key, {"tls", "ssl", "ssl-mode", "sslmode", "ssl_mode", "sslMode"})) {
    const auto tls = tls_named(ascii_lower(value));
    if (!tls) return bad_dsn("tls takes true, false, skip-verify or preferred");
    dsn.tls = *tls;
  } else if (key == "ssl-ca" || key == "ssl_ca") {
    dsn.tls_ca = value;
    dsn.tls = Tls::Verified;
  } else if (key == "socket" || key == "unix_socket") {
    dsn.socket = value;
  } else if (key == "timeout") {
    dsn.connect_timeout_seconds = seconds_of(value).value_or(dsn.connect_timeout_seconds);
  } else if (!is_client_option(key)) {
    if (!std::all_of(key.begin(), key.end(), [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; })) {
      return bad_dsn("an option is neither the driver's nor a system variable");
    }
    dsn.variables.push_back(option);
  }
  return {};
}

}  // namespace

Fallible<Dsn> parse_dsn(std::string_view text) {
  Dsn dsn;
  Fallible<void> read;
  std::string_view path;
  if (const auto [scheme, rest] = split_at(text, ':');
      is_one_of(scheme, {"mysql", "mariadb"}) && rest.starts_with("//")) {
    // golang-migrate puts the scheme before the Go driver's form.
    if (rest.find("@tcp(") != std::string_view::npos || rest.find("@unix(") != std::string_view::npos) {
      return parse_dsn(rest.substr(2));
    }
    const size_t end = std::min(rest.find_first_of("/?", 2), rest.size());
    read = read_host(take_user(rest.substr(2, end - 2), dsn), dsn);
    for (std::string* part : {&dsn.user, &dsn.password, &dsn.host}) *part = percent_decoded(*part);
    if (dsn.host.starts_with('/')) dsn.socket = dsn.host;
    path = rest.substr(rest.substr(end).starts_with('/') ? end + 1 : end);
  } else {
    const size_t slash = text.rfind('/');
    if (slash == std::string_view::npos) return bad_dsn(expected_forms);
    read = read_network(take_user(text.substr(0, slash), dsn), dsn);
    path = text.substr(slash + 1);
  }
  const auto [database, query] = split_at(path, '?');
  dsn.database = percent_decoded(database);
  for (const DsnOption& option : parse_query(query)) read = read.and_then([&] { return adopt(option, dsn); });
  return read.map([&] { return dsn; });
}

}  // namespace guard::mysql_driver
