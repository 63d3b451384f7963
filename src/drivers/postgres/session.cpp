#include "src/drivers/postgres/session.h"

#include <fmt/core.h>
#include <poll.h>

#include <cerrno>
#include <climits>

#include "src/base/scalar_text.h"
#include "src/drivers/postgres/errors.h"
#include "src/manifest/sql_names.h"

namespace guard::postgres_driver {
namespace {

// The server enforces the timeout. We wait this much longer before we take it for gone.
constexpr std::chrono::seconds grace(3);

bool is_libpq_keyword(std::string_view key) {
  static const Owned<PQconninfoOption, PQconninfoFree> known(PQconninfoParse("", nullptr));
  for (const PQconninfoOption* option = known.get(); option->keyword != nullptr; ++option) {
    if (key == option->keyword) return true;
  }
  return false;
}

Owned<PGconn, PQfinish> connect(const Dsn& dsn) {
  const std::string connect_timeout = std::to_string(default_connect_timeout_seconds);
  // Later ones win.
  std::vector<const char*> keys = {"connect_timeout", "fallback_application_name", "dbname"};
  std::vector<const char*> values = {connect_timeout.c_str(), "guardrun", dsn.url.c_str()};
  for (const DsnOption& option : dsn.options) {
    if (!is_libpq_keyword(option.key)) continue;
    keys.push_back(option.key.c_str());
    values.push_back(option.value.c_str());
  }
  keys.insert(keys.end(), {"client_encoding", nullptr});
  values.insert(values.end(), {"UTF8", nullptr});
  return Owned<PGconn, PQfinish>(PQconnectdbParams(keys.data(), values.data(), dsn.url.empty() ? 0 : 1));
}

// The DSN's own settings, and then ours over them.
Query pins_for(const Dsn& dsn, const manifest::Manifest& manifest, bool for_transaction) {
  std::string search_path;
  for (const auto* schema : *manifest.search_path()) {
    search_path += manifest::quoted_name(Dialect::Postgres, manifest::view(schema)) + ", ";
  }
  std::vector<DsnOption> settings = dsn.options;
  std::erase_if(settings, [](const DsnOption& option) { return is_libpq_keyword(option.key); });
  settings.insert(
      settings.end(),
      {{"search_path", search_path + "pg_temp"},
       {"standard_conforming_strings", "on"},
       {"client_encoding", "UTF8"},
       {"transform_null_equals", "off"},
       {"array_nulls", "on"},
       {"DateStyle", "ISO, MDY"},
       {"IntervalStyle", "iso_8601"},
       {"TimeZone", "UTC"},
       {"extra_float_digits", "3"},
       {"bytea_output", "hex"},
       {"default_transaction_read_only", "on"},
       {"statement_timeout", std::to_string(std::min<uint64_t>(manifest.limits()->statement_timeout_ms(), INT_MAX))}});
  Query query;
  for (const auto& [name, value] : settings) {
    const std::string placeholder = query.add(name);
    query.sql += fmt::format("{} pg_catalog.set_config({}, {}, {})", query.sql.empty() ? "SELECT" : ",", placeholder,
                             query.add(value), for_transaction);
  }
  return query;
}

bool succeeded(const PGresult* result) {
  return PQresultStatus(result) == PGRES_COMMAND_OK || PQresultStatus(result) == PGRES_TUPLES_OK;
}

}  // namespace

std::string Query::add(std::string param) {
  params.push_back(std::move(param));
  return fmt::format("${}", params.size());
}

Fallible<Session> Session::open(const Dsn& dsn, const manifest::Manifest& manifest) {
  auto connection = connect(dsn);
  if (PQstatus(connection.get()) != CONNECTION_OK) return failure_to_connect(connection.get());
  // A notice can quote a row.
  PQsetNoticeReceiver(connection.get(), [](void*, const PGresult*) {}, nullptr);
  PQenterPipelineMode(connection.get());
  Session session(std::move(connection), manifest.limits()->statement_timeout_ms());

  // A pooler greets its clients with a process id of its own making.
  const auto pid = session.round_trip({"SELECT pg_catalog.pg_backend_pid()"});
  if (!pid) return cannot_connect(pid.error().message);
  session.behind_pooler_ = parse_number<int>(cell(pid->get(), 0, 0)) != PQbackendPID(session.handle());
  session.pins_ = pins_for(dsn, manifest, session.behind_pooler_);
  if (const auto pinned = session.round_trip(session.pins_); !pinned) {
    return cannot_connect("the server refused a setting of the DSN: " + pinned.error().message);
  }
  return session;
}

bool Session::usable() const {
  if (spoilt_ || PQtransactionStatus(handle()) != PQTRANS_IDLE) return false;
  // A function that the policy trusts could have changed these for the session.
  const auto left_on = [&](const char* setting) {
    const char* value = PQparameterStatus(handle(), setting);
    return value == nullptr || std::string_view(value) == "on";
  };
  return behind_pooler_ || (left_on("default_transaction_read_only") && left_on("standard_conforming_strings"));
}

void Session::begin(bool writable) {
  preamble_ = 0;
  if (writable || behind_pooler_) {
    send({writable ? "BEGIN READ WRITE" : "SELECT pg_catalog.set_config('transaction_read_only', 'on', true)"});
    ++preamble_;
  }
  if (behind_pooler_) {
    send(pins_);
    ++preamble_;
  }
}

void Session::send(const Query& query) {
  std::vector<const char*> params;
  params.reserve(query.params.size());
  for (const std::string& param : query.params) params.push_back(param.c_str());
  spoilt_ |= PQsendQueryParams(handle(), query.sql.c_str(), static_cast<int>(params.size()), nullptr, params.data(),
                               nullptr, nullptr, 0) == 0;
}

Fallible<void> Session::flush() {
  deadline_ = Clock::now() + std::chrono::milliseconds(timeout_ms_) + grace;
  spoilt_ = spoilt_ || PQpipelineSync(handle()) == 0;
  for (; preamble_ > 0; --preamble_) {
    if (const auto result = receive_success(); !result) return tl::unexpected(result.error());
  }
  return {};
}

void Session::await_input(Clock::time_point deadline) {
  using std::chrono::milliseconds;
  const auto wait = std::clamp(std::chrono::ceil<milliseconds>(deadline - Clock::now()), {}, cancellation_interval);
  pollfd socket{.fd = PQsocket(handle()), .events = POLLIN};
  if (const int ready = ::poll(&socket, 1, static_cast<int>(wait.count())); ready != 0) {
    if (ready > 0 ? PQconsumeInput(handle()) == 0 : errno != EINTR) spoil();
  } else if (Clock::now() >= deadline_) {
    // Not even the timeout has answered, so a cancel request would only hang too.
    given_up_ = timed_out(timeout_ms_).value();
    spoil();
  } else if (cancelled_ != nullptr && (*cancelled_)()) {
    given_up_ = call_cancelled().value();
    abandon();
  } else if (Clock::now() >= deadline) {
    abandon();
  }
}

Result Session::receive(Clock::time_point deadline) {
  while (!spoilt_ && PQisBusy(handle()) != 0) await_input(deadline);
  if (spoilt_) return nullptr;
  Result result(PQgetResult(handle()));
  const ExecStatusType status = PQresultStatus(result.get());
  if (status == PGRES_FATAL_ERROR && (sqlstate_of(result.get()).empty() || PQstatus(handle()) != CONNECTION_OK)) {
    spoil();
  } else if (status != PGRES_SINGLE_TUPLE && status != PGRES_PIPELINE_SYNC) {
    // A null ends each command's results.
    PQclear(PQgetResult(handle()));
  }
  return result;
}

Failure Session::failure_of(const PGresult* error) const {
  return given_up_ ? *given_up_ : postgres_driver::failure_of(error, timeout_ms_);
}

Fallible<Result> Session::receive_success() {
  Result result = receive();
  if (!succeeded(result.get())) return tl::unexpected(failure_of(result.get()));
  return result;
}

void Session::finish() {
  preamble_ = 0;
  while (!spoilt_ && PQresultStatus(receive().get()) != PGRES_PIPELINE_SYNC) {
  }
}

Fallible<Result> Session::round_trip(const Query& query) {
  send(query);
  auto result = flush().and_then([&] { return receive_success(); });
  finish();
  return result;
}

Fallible<Result> Session::query(const Query& query) {
  begin(false);
  return round_trip(query);
}

Fallible<void> Session::commit() {
  if (spoilt_) return tl::unexpected(failure_of(nullptr));
  send({"COMMIT"});
  const Result answer = flush() ? receive() : nullptr;
  finish();
  if (!succeeded(answer.get())) {
    // A server that refuses, for a deferred constraint say, is still there afterwards. So is one that has lost
    // its own connection to the server of a foreign table, and a proxy likewise.
    const std::string_view sqlstate = sqlstate_of(answer.get());
    if (spoilt_ || sqlstate.starts_with("08") || sqlstate == "40003") return commit_unconfirmed();
    return tl::unexpected(failure_of(answer.get()));
  }
  // If the transaction failed after its last result, as by a late cancel request, only the tag tells.
  if (std::string_view(PQcmdStatus(answer.get())) == "COMMIT") return {};
  return fail(ErrorCode::UpstreamFailed, "the database rolled the write back; it is safe to try again");
}

void Session::roll_back() {
  if (!spoilt_ && !round_trip({"ROLLBACK"})) spoil();
}

void Session::abandon() {
  // A cancel request can arrive late and hit the next statement, which is why the connection has to go.
  std::array<char, 256> ignored{};
  const Owned<PGcancel, PQfreeCancel> cancel(PQgetCancel(handle()));
  PQcancel(cancel.get(), ignored.data(), static_cast<int>(ignored.size()));
  spoil();
}

}  // namespace guard::postgres_driver
