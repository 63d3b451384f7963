#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "src/base/overloaded.h"
#include "src/base/scalar_text.h"
#include "src/drivers/mysql/grants.h"
#include "src/drivers/mysql/rollback.h"
#include "src/drivers/mysql/row_reader.h"
#include "src/drivers/mysql/session.h"
#include "src/manifest/sql_names.h"

namespace guard::mysql_driver {
namespace {

using manifest::WriteKind;

using Statement = Owned<MYSQL_STMT, mysql_stmt_close>;

MYSQL_BIND bind_of(const BoundValue& value) {
  const auto at = [](const void* data, enum_field_types type, size_t size = 0) {
    return MYSQL_BIND{.buffer = const_cast<void*>(data), .buffer_length = size, .buffer_type = type};
  };
  return std::visit(Overloaded{
                        [&](std::monostate) { return at(nullptr, MYSQL_TYPE_NULL); },
                        [&](const bool& flag) { return at(&flag, MYSQL_TYPE_TINY); },
                        [&](const int64_t& integer) { return at(&integer, MYSQL_TYPE_LONGLONG); },
                        [&](const double& number) { return at(&number, MYSQL_TYPE_DOUBLE); },
                        [&](const std::string& text) { return at(text.data(), MYSQL_TYPE_STRING, text.size()); },
                    },
                    value);
}

// An upsert reports 2 for a row that it updates, and REPLACE 1 more for each row that it deletes.
uint64_t rows_written(const manifest::Tool& tool, uint64_t affected, const char* info) {
  if (!makes_write(tool, {WriteKind::Upsert, WriteKind::Replace})) return affected;
  // "Records: 3  Duplicates: 1  Warnings: 0", or nothing for one row.
  const std::string_view count = info == nullptr ? "1" : split_at(split_at(info, ' ').second, ' ').first;
  const uint64_t records = std::min(parse_number<uint64_t>(count).value_or(affected), affected);
  return std::max(records, affected - records);
}

// The session counters that tell of writes which the server's own count leaves out: those of a function, and the rows
// that REPLACE destroys under RETURNING.
std::span<const std::string_view> counters_for(const manifest::Tool& tool) {
  static constexpr std::array<std::string_view, 3> all = {"Handler_delete", "Handler_update", "Handler_write"};
  if (!tool.writes()) return {};
  if (tool.own_writes()->size() == 0 || writes_in_function(tool)) return all;
  return std::span(all).first(tool.returns_rows() && makes_write(tool, {WriteKind::Replace}) ? 2 : 0);
}

tl::unexpected<Failure> not_undone(const Failure& failure, std::string_view has) {
  return fail(failure.code,
              fmt::format("{}; but a table without transactions, such as a MyISAM one, {} kept its changes",
                          failure.message, has),
              Aftermath::FateUnknown);
}

class MysqlConnection final : public Connection {
 public:
  MysqlConnection(std::unique_ptr<Session> session, const manifest::Manifest& manifest)
      : session_(std::move(session)), manifest_(manifest), timeout_ms_(manifest.limits()->statement_timeout_ms()) {}
  // Closing the session first spares each statement a farewell to the server.
  ~MysqlConnection() override { session_.reset(); }

  Fallible<Written> run(const Call& call) override {
    const manifest::Tool& tool = call.tool;
    const bool writable = needs_writable_transaction(tool);
    start_clock(&call.cancelled);
    const auto begun = writable ? session_->execute("START TRANSACTION READ WRITE") : Fallible<void>();
    auto written = begun.and_then([&] { return execute_counting(call); });
    if (session_->stop_watch()) {
      written = call.cancelled() ? call_cancelled() : timed_out(timeout_ms_);
    } else if (!written && !session_->usable() && (!begun || !tool.writes())) {
      written.error().aftermath = Aftermath::Retryable;
    }
    if (!writable || !begun) return written;

    start_clock();
    written = conclude(call, std::move(written));
    session_->stop_watch();
    return written;
  }

  bool reusable() const override { return session_->usable() && statements_.size() <= max_cached_statements; }

  Fallible<std::vector<LiveColumn>> describe(const manifest::Tool& tool) override {
    start_clock();
    // A read-only transaction may not even prepare a write.
    auto columns =
        session_->execute(needs_writable_transaction(tool) ? "START TRANSACTION READ WRITE" : "START TRANSACTION")
            .and_then([&] { return statement_of(tool); })
            .map(columns_of);
    if (!session_->execute("ROLLBACK")) session_->spoil();
    if (session_->stop_watch()) return timed_out(timeout_ms_);
    return columns;
  }

  Fallible<Credential> credential() override {
    // Every role that the credential can switch to counts. MariaDB has one active at a time.
    Fallible<std::vector<std::string>> switches = std::vector<std::string>{"SET ROLE ALL"};
    if (session_->is_mariadb()) {
      switches =
          session_->column("SELECT ROLE_NAME FROM information_schema.APPLICABLE_ROLES WHERE GRANTEE = CURRENT_USER()");
      if (!switches) return tl::unexpected(switches.error());
      for (std::string& role : *switches) role = "SET ROLE " + manifest::quoted_name(Dialect::Mariadb, role);
      switches->emplace_back("SET ROLE NONE");
    }
    std::vector<std::string> lines;
    for (const std::string& role_switch : *switches) {
      const auto grants = session_->execute(role_switch).and_then([&] { return session_->column("SHOW GRANTS"); });
      if (!grants) return tl::unexpected(grants.error());
      std::ranges::copy_if(*grants, std::back_inserter(lines),
                           [&](const std::string& line) { return std::ranges::find(lines, line) == lines.end(); });
    }
    session_->spoil();
    Credential credential{.default_schema = session_->database()};
    for (const std::string& line : lines) add_grant(line, credential);
    return credential;
  }

 private:
  void start_clock(const CancelCheck* cancelled = nullptr) {
    session_->watch(Clock::now() + std::chrono::milliseconds(timeout_ms_), cancelled);
  }

  Fallible<MYSQL_STMT*> statement_of(const manifest::Tool& tool) {
    // The library keeps the column names of the first prepare, which would hide a change behind a `*`.
    if (tool.result_from_star()) statements_.erase(&tool);
    if (const auto known = statements_.find(&tool); known != statements_.end()) return known->second.get();
    Statement statement(mysql_stmt_init(session_->handle()));
    if (!statement) throw std::bad_alloc();
    if (mysql_stmt_prepare(statement.get(), tool.statement()->c_str(), tool.statement()->size()) != 0) {
      return session_->failure_of(statement.get());
    }
    if (mysql_stmt_param_count(statement.get()) != tool.params()->size()) return placeholders_differ();
    return statements_.emplace(&tool, std::move(statement)).first->second.get();
  }

  Fallible<Written> execute(const Call& call) {
    const auto prepared = statement_of(call.tool);
    if (!prepared) return tl::unexpected(prepared.error());
    MYSQL_STMT* statement = *prepared;
    std::vector<MYSQL_BIND> binds(call.values.size());
    std::ranges::transform(call.values, binds.begin(), bind_of);
    if ((!binds.empty() && mysql_stmt_bind_param(statement, binds.data()) != 0) || mysql_stmt_execute(statement) != 0) {
      return session_->failure_of(statement);
    }
    if (mysql_stmt_field_count(statement) > 0) return fetch_rows(call.tool, statement, call.rows);
    Written written{rows_written(call.tool, mysql_stmt_affected_rows(statement), mysql_info(session_->handle()))};
    if (const auto id = mysql_stmt_insert_id(statement); id > 0 && id <= INT64_MAX) {
      written.last_insert_id = static_cast<int64_t>(id);
    }
    return written;
  }

  Fallible<Written> execute_counting(const Call& call) {
    const auto counters = counters_for(call.tool);
    if (counters.empty()) return execute(call);
    // On MySQL, reading the counters adds to them. Two readings tell how much.
    const auto first = sum_of(counters);
    const auto before = first.and_then([&](uint64_t) { return sum_of(counters); });
    auto written = before.and_then([&](uint64_t) { return execute(call); });
    return written.and_then([&](const Written&) { return sum_of(counters); }).map([&](uint64_t after) {
      const uint64_t own = call.tool.own_writes()->size() > 0 ? written->rows : 0;
      return Written{std::max(own, after - *before - (*before - *first)), written->last_insert_id};
    });
  }

  Fallible<uint64_t> sum_of(std::span<const std::string_view> names) {
    return session_->column(fmt::format("SHOW SESSION STATUS WHERE Variable_name IN ('{}')", fmt::join(names, "', '")))
        .and_then([&](const std::vector<std::string>& counters) -> Fallible<uint64_t> {
          if (counters.size() != names.size())
            return fail(ErrorCode::ForbiddenPolicy, "the server does not count this statement's writes");
          uint64_t sum = 0;
          for (const std::string& counter : counters) sum += parse_number<uint64_t>(counter).value_or(0);
          return sum;
        });
  }

  // Under RETURNING the server gives no count, but a row for each that it wrote.
  Fallible<Written> fetch_rows(const manifest::Tool& tool, MYSQL_STMT* statement, RowSink& rows) {
    RowReader reader(statement);
    if (const auto accepted = rows.columns(reader.names()); !accepted) {
      session_->abandon();
      return tl::unexpected(accepted.error());
    }
    for (uint64_t count = 0;; ++count) {
      const RowReader::Fetched fetched = reader.fetch();
      if (fetched == RowReader::Fetched::End) return Written{count};
      if (fetched == RowReader::Fetched::Error) return session_->failure_of(statement);
      if (rows.begin_row()) {
        if (!reader.give_row(rows)) return session_->failure_of(statement);
      } else if (!tool.writes()) {
        skip_rest(reader);
        return Written{};
      }
    }
  }

  void skip_rest(RowReader& reader) {
    SkipBudget budget;
    session_->watch(budget.deadline);
    RowReader::Fetched fetched = reader.fetch();
    while (fetched == RowReader::Fetched::Row && !budget.spent(reader.row_bytes())) fetched = reader.fetch();
    // The result is whole either way, so a strike here is no timeout.
    if (!session_->stop_watch() && fetched != RowReader::Fetched::End) session_->abandon();
  }

  Fallible<Written> conclude(const Call& call, Fallible<Written> written) {
    const bool writes = call.tool.writes();
    if (written && writes) written = may_commit(call, *written);
    if (written && writes) {
      const auto committed = session_->execute("COMMIT");
      if (committed) return written;
      if (!session_->lost_a_lock()) {
        session_->spoil();
        return commit_unconfirmed();
      }
      written = tl::unexpected(committed.error());
    }
    const bool undone_already = session_->lost_a_lock();
    const bool rolled_back = session_->execute("ROLLBACK").has_value();
    if (!rolled_back) session_->spoil();
    if (written || !writes) return written;
    // Only the ROLLBACK that undoes the work warns of what it leaves.
    if (rolled_back && mysql_warning_count(session_->handle()) > 0) return not_undone(written.error(), "has");
    if ((!rolled_back || undone_already) && !can_roll_back(*session_, manifest_, call.tool)) {
      return not_undone(written.error(), "may have");
    }
    return written;
  }

  std::unique_ptr<Session> session_;
  const manifest::Manifest& manifest_;
  uint64_t timeout_ms_;
  std::unordered_map<const manifest::Tool*, Statement> statements_;
};

// Every session is read-only by default, and a write asks for more in its own transaction.
Fallible<std::unique_ptr<Connection>> connect(const manifest::Manifest& manifest, std::string_view dsn, bool) {
  const uint64_t timeout_ms = manifest.limits()->statement_timeout_ms();
  auto session = parse_dsn(dsn).and_then([&](Dsn parsed) { return Session::open(std::move(parsed), timeout_ms); });
  if (!session) return tl::unexpected(session.error());
  return std::make_unique<MysqlConnection>(std::move(*session), manifest);
}

}  // namespace

extern "C" const Driver guard_module{connect};

}  // namespace guard::mysql_driver
