#include <fmt/core.h>

#include <unordered_map>

#include "src/base/overloaded.h"
#include "src/base/scalar_text.h"
#include "src/drivers/postgres/credential.h"
#include "src/drivers/postgres/errors.h"
#include "src/drivers/postgres/prepare.h"
#include "src/drivers/postgres/probes.h"
#include "src/drivers/postgres/values.h"

namespace guard::postgres_driver {
namespace {

struct Plan {
  std::string name;  // none behind a pooler
  Result description;
  std::vector<Oid> param_types;
  std::optional<Query> write_counter;
  std::optional<Query> widening_probe;
};

// One date-time, or an array literal of them, which are all quoted and need no escapes.
std::string in_utc(std::string_view text) {
  std::string converted;
  while (true) {
    const auto [piece, rest] = split_at(text, '"');
    converted += utc_timestamp(piece).value_or(std::string(piece));
    if (rest.empty()) return converted;
    converted += '"';
    text = rest;
  }
}

// Gives null for NULL. `storage` holds the text where `value` does not.
const char* text_of(const BoundValue& value, const manifest::Param& param, Oid type, std::string& storage) {
  const auto printed = [&](auto number) {
    append_number(storage, number);
    return storage.c_str();
  };
  return std::visit(Overloaded{
                        [](std::monostate) -> const char* { return nullptr; },
                        [](bool flag) { return flag ? "true" : "false"; },
                        [&](int64_t integer) { return printed(integer); },
                        [&](double number) { return printed(number); },
                        [&](const std::string& text) {
                          // A timestamp without a zone would drop the offset unread.
                          const bool zoneless = type == oid::timestamp || type == oid::timestamp_array;
                          if (!zoneless || param.format() != manifest::Format::DateTime) return text.c_str();
                          return (storage = in_utc(text)).c_str();
                        },
                    },
                    value);
}

class PostgresConnection final : public Connection {
 public:
  PostgresConnection(Session session, const manifest::Manifest& manifest)
      : session_(std::move(session)), manifest_(manifest) {}

  Fallible<Written> run(const Call& call) override {
    const manifest::Tool& tool = call.tool;
    const bool writable = needs_writable_transaction(tool);
    if (writable && peer_hung_up(PQsocket(session_.handle()))) session_.spoil();
    // Preparing waits for a table that a migration has locked.
    const auto plan = session_.unless(call.cancelled, [&] { return plan_of(tool); });
    if (!plan) return retryable_if_lost(plan.error());
    if (!session_.usable()) return retryable_if_lost(connection_lost().value());

    send(tool, **plan, call.values);
    auto written = session_.unless(call.cancelled, [&] { return receive(call, **plan); });
    session_.finish();
    if (written && tool.writes()) {
      written = may_commit(call, *written);
      if (written) return session_.commit().map([&] { return *written; });
    }
    if (writable) session_.roll_back();
    return written || tool.writes() ? written : retryable_if_lost(written.error());
  }

  bool reusable() const override { return session_.usable() && !stale_ && plans_.size() <= max_cached_statements; }

  Fallible<std::vector<LiveColumn>> describe(const manifest::Tool& tool) override {
    const auto plan = plan_of(tool);
    if (!plan) return tl::unexpected(plan.error());
    if (const auto allowed = check_privileges(tool, **plan); !allowed) return tl::unexpected(allowed.error());
    const PGresult* description = (*plan)->description.get();
    // A `*` in plain sight is better reported by its columns.
    if ((*plan)->widening_probe && static_cast<size_t>(PQnfields(description)) == tool.result()->size()) {
      if (const auto same = session_.query(*(*plan)->widening_probe).and_then(not_widened); !same) {
        return tl::unexpected(same.error());
      }
    }
    std::vector<LiveColumn> columns;
    columns.reserve(static_cast<size_t>(PQnfields(description)));
    for (int i = 0; i < PQnfields(description); ++i) {
      columns.push_back({PQfname(description, i), types_.of(PQftype(description, i)).kind});
    }
    return columns;
  }

  Fallible<Credential> credential() override { return read_credential(session_); }

 private:
  tl::unexpected<Failure> retryable_if_lost(Failure failure) const {
    if (!session_.usable() && failure.code == ErrorCode::UpstreamFailed) failure.aftermath = Aftermath::Retryable;
    return tl::unexpected(std::move(failure));
  }

  static Fallible<void> not_widened(const Result& probe) {
    if (PQntuples(probe.get()) == 0) return {};
    return schema_changed(fmt::format("{} has a column that was never checked", cell(probe.get(), 0, 0)));
  }

  Fallible<const Plan*> plan_of(const manifest::Tool& tool) {
    if (const auto known = plans_.find(&tool); known != plans_.end()) return &known->second;
    Plan plan{.name = session_.behind_pooler() ? "" : fmt::format("guard_{}", ++statements_named_),
              .write_counter = write_counter(tool),
              .widening_probe = widening_probe(manifest_, tool)};
    auto description = prepare(session_, tool, plan.name);
    if (!description) return tl::unexpected(description.error());
    plan.description = std::move(*description);
    plan.param_types = param_types_of(plan.description.get());
    if (plan.param_types.size() != tool.params()->size()) return placeholders_differ();
    for (int i = 0; i < PQnfields(plan.description.get()); ++i) {
      if (const auto learnt = types_.learn(session_, PQftype(plan.description.get(), i)); !learnt) {
        return tl::unexpected(learnt.error());
      }
    }
    return &plans_.emplace(&tool, std::move(plan)).first->second;
  }

  // Preparing checks no privilege on a table. EXPLAIN does, and runs nothing. Its other errors come from the NULLs.
  Fallible<void> check_privileges(const manifest::Tool& tool, const Plan& plan) {
    const std::vector<const char*> nulls(plan.param_types.size());
    session_.begin(false);
    PQsendQueryParams(session_.handle(), ("EXPLAIN " + tool.statement()->str()).c_str(), static_cast<int>(nulls.size()),
                      plan.param_types.data(), nulls.data(), nullptr, nullptr, 0);
    const Result result = session_.flush() ? session_.receive() : nullptr;
    session_.finish();
    if (sqlstate_of(result.get()) == "42501") return tl::unexpected(session_.failure_of(result.get()));
    return {};
  }

  void send(const manifest::Tool& tool, const Plan& plan, std::span<const BoundValue> values) {
    std::vector<std::string> storage(values.size());
    std::vector<const char*> texts(values.size());
    for (uint32_t i = 0; i < values.size(); ++i) {
      texts[i] = text_of(values[i], *tool.params()->Get(i), plan.param_types[i], storage[i]);
    }
    const auto count = static_cast<int>(values.size());
    session_.begin(needs_writable_transaction(tool));
    if (plan.widening_probe) session_.send(*plan.widening_probe);
    if (plan.write_counter) session_.send(*plan.write_counter);
    const int sent = plan.name.empty() ? PQsendQueryParams(session_.handle(), tool.statement()->c_str(), count,
                                                           plan.param_types.data(), texts.data(), nullptr, nullptr, 0)
                                       : PQsendQueryPrepared(session_.handle(), plan.name.c_str(), count, texts.data(),
                                                             nullptr, nullptr, 0);
    if (sent == 0) session_.spoil();
    if (plan.write_counter) session_.send(*plan.write_counter);
  }

  Fallible<Written> receive(const Call& call, const Plan& plan) {
    auto ready = session_.flush();
    if (ready && plan.widening_probe) ready = session_.receive_success().and_then(not_widened);
    if (!ready) return tl::unexpected(ready.error());
    if (!plan.write_counter) return receive_rows(call.tool, call.rows);

    const auto before = receive_count();
    if (!before) return tl::unexpected(before.error());
    auto tagged = receive_rows(call.tool, call.rows);
    if (!tagged) return tagged;
    return receive_count().map([&](uint64_t after) { return Written{std::max(after - *before, tagged->rows)}; });
  }

  Fallible<uint64_t> receive_count() {
    return session_.receive_success().and_then([](const Result& result) -> Fallible<uint64_t> {
      if (const auto count = parse_number<uint64_t>(cell(result.get(), 0, 0))) return *count;
      return fail(ErrorCode::ForbiddenPolicy,
                  "the statement was rolled back, as its writes cannot be counted for max-writes: track_counts is off, "
                  "or it writes a foreign table");
    });
  }

  Fallible<Written> receive_rows(const manifest::Tool& tool, RowSink& rows) {
    PQsetSingleRowMode(session_.handle());
    for (bool first = true;; first = false) {
      const Result result = session_.receive();
      const ExecStatusType status = PQresultStatus(result.get());
      if (status != PGRES_SINGLE_TUPLE && status != PGRES_TUPLES_OK && status != PGRES_COMMAND_OK) {
        return statement_failure(result.get());
      }
      if (first && status != PGRES_COMMAND_OK) {
        if (const auto accepted = give_columns(result.get(), rows); !accepted) {
          if (!tool.writes() && status == PGRES_SINGLE_TUPLE) skip_rest();
          return tl::unexpected(accepted.error());
        }
      }
      if (status != PGRES_SINGLE_TUPLE) {
        const bool query = std::string_view(PQcmdStatus(result.get())).starts_with("SELECT");
        return Written{query ? 0 : parse_number<uint64_t>(PQcmdTuples(result.get())).value_or(0)};
      }
      if (rows.begin_row()) {
        give_row(result.get(), rows);
      } else if (!tool.writes()) {
        skip_rest();
        return Written{};
      }
    }
  }

  tl::unexpected<Failure> statement_failure(const PGresult* error) {
    Failure failure = session_.failure_of(error);
    // The statement once prepared, so a migration has come between, or something has dropped it from the session.
    const std::string_view sqlstate = sqlstate_of(error);
    if (is_one_of(sqlstate, {"0A000", "26000", "42883", "42804"})) {
      stale_ = true;
      failure.aftermath = Aftermath::Retryable;
    }
    return tl::unexpected(std::move(failure));
  }

  Fallible<void> give_columns(const PGresult* result, RowSink& rows) {
    names_.clear();
    column_types_.clear();
    for (int i = 0; i < PQnfields(result); ++i) {
      names_.emplace_back(PQfname(result, i));
      column_types_.push_back(types_.of(PQftype(result, i)));
    }
    return rows.columns(names_);
  }

  void give_row(const PGresult* row, RowSink& rows) const {
    for (int i = 0; i < PQnfields(row); ++i) {
      PQgetisnull(row, 0, i) != 0 ? rows.null()
                                  : give_value(column_types_[static_cast<size_t>(i)], cell(row, 0, i), rows);
    }
    rows.end_row();
  }

  void skip_rest() {
    SkipBudget budget;
    for (Result row; PQresultStatus((row = session_.receive(budget.deadline)).get()) == PGRES_SINGLE_TUPLE;) {
      size_t bytes = 0;
      for (int i = 0; i < PQnfields(row.get()); ++i) bytes += cell(row.get(), 0, i).size();
      if (budget.spent(bytes)) return session_.abandon();
    }
  }

  Session session_;
  const manifest::Manifest& manifest_;
  TypeNames types_;
  std::unordered_map<const manifest::Tool*, Plan> plans_;
  size_t statements_named_ = 0;
  bool stale_ = false;
  std::vector<std::string_view> names_;
  std::vector<ColumnType> column_types_;
};

// Every session is read-only by default, and a write asks for more in its own transaction.
Fallible<std::unique_ptr<Connection>> connect(const manifest::Manifest& manifest, std::string_view dsn, bool) {
  auto session = parse_dsn(dsn).and_then([&](const Dsn& parsed) { return Session::open(parsed, manifest); });
  if (!session) return tl::unexpected(session.error());
  return std::make_unique<PostgresConnection>(std::move(*session), manifest);
}

}  // namespace

extern "C" const Driver guard_module{connect};

}  // namespace guard::postgres_driver
