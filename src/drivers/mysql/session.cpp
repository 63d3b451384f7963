#include "src/drivers/mysql/session.h"

#include <fmt/core.h>
#include <mysqld_error.h>
#include <sys/socket.h>
#include <unistd.h>

#include <utility>

#include "src/drivers/mysql/errors.h"

namespace guard::mysql_driver {
namespace {

// The server's own timeout comes a little after ours, for when guardrun dies first.
constexpr uint64_t backstop_ms = 1000;
// For a second connection, which acts on behalf of a call that has failed already.
constexpr unsigned aside_timeout_seconds = 2;

Fallible<Handle> connect(const Dsn& dsn, unsigned connect_seconds, unsigned read_seconds) {
  static std::once_flag initialized;
  std::call_once(initialized, [] { mysql_library_init(0, nullptr, nullptr); });
  Handle handle(mysql_init(nullptr));
  const unsigned no = 0;
  const unsigned protocol = dsn.socket.empty() ? MYSQL_PROTOCOL_TCP : MYSQL_PROTOCOL_SOCKET;
  const my_bool encrypt = dsn.tls != Tls::Off ? 1 : 0;
  const my_bool verify = dsn.tls == Tls::Verified ? 1 : 0;
  mysql_options(handle.get(), MYSQL_OPT_LOCAL_INFILE, &no);
  mysql_options(handle.get(), MYSQL_OPT_PROTOCOL, &protocol);
  mysql_options(handle.get(), MYSQL_OPT_CONNECT_TIMEOUT, &connect_seconds);
  if (read_seconds > 0) mysql_options(handle.get(), MYSQL_OPT_READ_TIMEOUT, &read_seconds);
  mysql_options(handle.get(), MYSQL_SET_CHARSET_NAME, "utf8mb4");
  mysql_options(handle.get(), MYSQL_OPT_SSL_ENFORCE, &encrypt);
  mysql_options(handle.get(), MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verify);
  if (!dsn.tls_ca.empty()) mysql_options(handle.get(), MYSQL_OPT_SSL_CA, dsn.tls_ca.c_str());
  // With found rows, an UPDATE counts the rows that it matched, as it does on the other engines.
  if (mysql_real_connect(handle.get(), dsn.socket.empty() ? dsn.host.c_str() : nullptr, dsn.user.c_str(),
                         dsn.password.c_str(), dsn.database.empty() ? nullptr : dsn.database.c_str(), dsn.port,
                         dsn.socket.empty() ? nullptr : dsn.socket.c_str(), CLIENT_FOUND_ROWS) == nullptr) {
    return failure_to_connect(mysql_errno(handle.get()));
  }
  // The library goes on in the clear when the server offers no TLS.
  if (dsn.tls > Tls::Preferred && mysql_get_ssl_cipher(handle.get()) == nullptr) {
    return cannot_connect("the DSN asks for TLS, and the server offers none");
  }
  return handle;
}

// Each engine's default sql_mode is the one that the compiler assumes.
std::string pins_for(bool mariadb, uint64_t timeout_ms) {
  const uint64_t limit_ms = std::min<uint64_t>(timeout_ms + backstop_ms, INT32_MAX);
  return fmt::format(
      "SET NAMES utf8mb4, SESSION sql_mode = "
      "'STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION,{}', "
      "time_zone = '+00:00', autocommit = 1, completion_type = 'NO_CHAIN', foreign_key_checks = 1, unique_checks = 1, "
      "sql_auto_is_null = 0, sql_safe_updates = 0, sql_select_limit = 18446744073709551615, "
      "sql_quote_show_create = 1, lc_messages = 'en_US', {}",
      mariadb ? "NO_AUTO_CREATE_USER" : "ONLY_FULL_GROUP_BY,NO_ZERO_IN_DATE,NO_ZERO_DATE",
      mariadb ? fmt::format("max_statement_time = {} / 1000", limit_ms)
              : fmt::format("max_execution_time = {}", limit_ms));
}

}  // namespace

Fallible<std::unique_ptr<Session>> Session::open(Dsn dsn, uint64_t timeout_ms) {
  auto handle = connect(dsn, dsn.connect_timeout_seconds, 0);
  if (!handle) return tl::unexpected(handle.error());
  auto session = std::make_unique<Session>(std::move(*handle), std::move(dsn), timeout_ms);
  session->watch(Clock::now() + std::chrono::seconds(default_connect_timeout_seconds));
  for (const auto& [name, value] : session->dsn_.variables) {
    // What we pin need not even be valid in the DSN.
    if (is_one_of(name, {"sql_mode", "time_zone"})) continue;
    if (const auto set = session->execute(fmt::format("SET SESSION {} = {}", name, value)); !set) {
      return cannot_connect("the server refused a setting of the DSN: " + set.error().message);
    }
  }
  const auto pinned = session->execute(pins_for(session->is_mariadb(), timeout_ms)).and_then([&] {
    return session->execute("SET SESSION TRANSACTION READ ONLY");
  });
  session->stop_watch();
  if (!pinned) return cannot_connect(pinned.error().message);
  return session;
}

Session::Session(Handle handle, Dsn dsn, uint64_t timeout_ms)
    : handle_(std::move(handle)),
      dsn_(std::move(dsn)),
      timeout_ms_(timeout_ms),
      socket_(::dup(mysql_get_socket(handle_.get()))),
      server_thread_(mysql_thread_id(handle_.get())),
      watchdog_([this] { keep_watch(); }) {}

Session::~Session() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  changed_.notify_one();
  watchdog_.join();
  ::close(socket_);
}

tl::unexpected<Failure> Session::failure(unsigned number, const char* sqlstate, const char* message) {
  if (ends_session(number)) spoil();
  lost_a_lock_ = number == ER_LOCK_DEADLOCK || number == ER_LOCK_WAIT_TIMEOUT;
  return tl::unexpected(mysql_driver::failure_of(number, sqlstate, message, timeout_ms_));
}

tl::unexpected<Failure> Session::last_failure() {
  return failure(mysql_errno(handle()), mysql_sqlstate(handle()), mysql_error(handle()));
}

tl::unexpected<Failure> Session::failure_of(MYSQL_STMT* statement) {
  return failure(mysql_stmt_errno(statement), mysql_stmt_sqlstate(statement), mysql_stmt_error(statement));
}

Fallible<void> Session::execute(std::string_view sql) {
  lost_a_lock_ = false;
  if (spoilt_) return connection_lost();
  if (mysql_real_query(handle(), sql.data(), sql.size()) == 0) return {};
  return last_failure();
}

Fallible<std::vector<std::string>> Session::column(std::string_view sql) {
  if (const auto sent = execute(sql); !sent) return tl::unexpected(sent.error());
  const Owned<MYSQL_RES, mysql_free_result> result(mysql_store_result(handle()));
  if (!result) return last_failure();
  std::vector<std::string> values;
  const unsigned last = mysql_num_fields(result.get()) - 1;
  while (MYSQL_ROW row = mysql_fetch_row(result.get())) values.emplace_back(row[last] == nullptr ? "" : row[last]);
  return values;
}

Clock::time_point Session::next_look() const {
  return cancelled_ == nullptr ? deadline_ : std::min(deadline_, Clock::now() + cancellation_interval);
}

void Session::watch(Clock::time_point deadline, const CancelCheck* cancelled) {
  const std::scoped_lock lock(mutex_);
  deadline_ = deadline;
  cancelled_ = cancelled;
  // The watchdog is mostly asleep on an earlier call's account, and then needs no waking.
  if (const auto look = next_look(); look < wakes_at_) {
    wakes_at_ = look;
    changed_.notify_one();
  }
}

bool Session::stop_watch() {
  const std::scoped_lock lock(mutex_);
  deadline_ = Clock::time_point::max();
  cancelled_ = nullptr;
  return std::exchange(struck_, false);
}

void Session::keep_watch() {
  std::unique_lock lock(mutex_);
  while (!closing_) {
    if (deadline_ <= Clock::now() || (cancelled_ != nullptr && (*cancelled_)())) {
      abandon();
      struck_ = true;
      deadline_ = Clock::time_point::max();
      cancelled_ = nullptr;
    }
    const auto look = wakes_at_ = wakes_at_ > Clock::now() ? wakes_at_ : next_look();
    changed_.wait_until(lock, look);
  }
}

void Session::abandon() {
  spoil();
  if (const auto other = connect(dsn_, aside_timeout_seconds, aside_timeout_seconds)) {
    mysql_query(other->get(), fmt::format("KILL CONNECTION {}", server_thread_).c_str());
  }
  ::shutdown(socket_, SHUT_RDWR);
}

bool Session::confirms(std::span<const std::string> queries) const {
  const auto other = connect(dsn_, aside_timeout_seconds, aside_timeout_seconds);
  return other && std::ranges::all_of(queries, [&](const std::string& query) {
           if (mysql_query(other->get(), query.c_str()) != 0) return false;
           const Owned<MYSQL_RES, mysql_free_result> result(mysql_store_result(other->get()));
           MYSQL_ROW row = result ? mysql_fetch_row(result.get()) : nullptr;
           return row != nullptr && row[0] != nullptr && std::string_view(row[0]) == "1";
         });
}

}  // namespace guard::mysql_driver
