// Params are best left to the server to type, since a string may stand for a UUID, an enum or a timestamp. But the
// server gives up on `$1 IS NULL OR name = $1`, and takes whatever nothing constrains for text. So types are found by
// trial. Trials are only parsed, never run.

#include "src/drivers/postgres/prepare.h"

#include <fmt/core.h>

#include <algorithm>

#include "src/base/scalar_text.h"
#include "src/drivers/postgres/errors.h"
#include "src/drivers/postgres/values.h"

namespace guard::postgres_driver {
namespace {

using manifest::ScalarKind;
using Types = std::vector<Oid>;

// A description, or the server's error.
Result parse(Session& session, const std::string& name, const std::string& text, const Types& types) {
  session.begin(false);
  PQsendPrepare(session.handle(), name.c_str(), text.c_str(), static_cast<int>(types.size()), types.data());
  PQsendDescribePrepared(session.handle(), name.c_str());
  Result result = session.flush() ? session.receive() : nullptr;
  if (PQresultStatus(result.get()) == PGRES_COMMAND_OK) result = session.receive();
  session.finish();
  return result;
}

bool parsed(const Result& result) { return PQresultStatus(result.get()) == PGRES_COMMAND_OK; }

// A narrow integer is what `date + $1` takes.
Oid declared_type(const manifest::Param& param, bool narrow) {
  switch (param.type()) {
    case ScalarKind::Integer:
      if (narrow) return param.list() ? oid::int4_array : oid::int4;
      return param.list() ? oid::int8_array : oid::int8;
    case ScalarKind::Number:
      return param.list() ? oid::numeric_array : oid::numeric;
    case ScalarKind::Boolean:
      return param.list() ? oid::boolean_array : oid::boolean;
    case ScalarKind::String:
      break;
  }
  return param.list() ? oid::text_array : oid::text;
}

// Puts NULL in place of the placeholder that the error points at, so that its other uses decide its type.
bool blank_out(const Session& session, const PGresult* error, std::string& text) {
  const char* position = PQresultErrorField(error, PG_DIAG_STATEMENT_POSITION);
  const char* encoding = PQparameterStatus(session.handle(), "server_encoding");
  const bool counts_bytes = encoding != nullptr && std::string_view(encoding) == "SQL_ASCII";
  size_t left = position == nullptr ? 0 : parse_number<size_t>(position).value_or(0);
  const auto start = std::find_if(text.begin(), text.end(),
                                  [&](char c) { return (counts_bytes || starts_code_point(c)) && --left == 0; });
  if (start == text.end() || *start != '$') return false;
  text.replace(start, std::find_if_not(start + 1, text.end(), is_digit), " NULL ");
  return true;
}

// The param that the error names as $n.
std::optional<size_t> named_param(const PGresult* error) {
  const std::string_view number = split_at(PQresultErrorField(error, PG_DIAG_MESSAGE_PRIMARY), '$').second;
  return parse_number<size_t>(number.substr(0, number.find_first_not_of("0123456789")));
}

// Lets the server type the params that `types` leaves unknown.
Result infer(Session& session, const manifest::Tool& tool, Types types) {
  std::string trial = tool.statement()->str();
  while (true) {
    Result result = parse(session, "", trial, types);
    const std::string_view sqlstate = sqlstate_of(result.get());
    if (sqlstate == "42P08" && blank_out(session, result.get(), trial)) continue;
    const size_t number = sqlstate == "42P18" ? named_param(result.get()).value_or(0) : 0;
    if (number == 0 || number > types.size() || types[number - 1] != oid::unknown) return result;
    types[number - 1] = declared_type(*tool.params()->Get(static_cast<uint32_t>(number - 1)), false);
  }
}

// From the most left to the server to the least.
std::vector<Types> starting_points(const manifest::Tool& tool) {
  std::vector<Types> all(5);
  for (const manifest::Param* param : *tool.params()) {
    const bool string = param->type() == ScalarKind::String;
    all[0].push_back(oid::unknown);
    all[1].push_back(string ? oid::unknown : declared_type(*param, false));
    all[2].push_back(string ? oid::unknown : declared_type(*param, true));
    all[3].push_back(declared_type(*param, false));
    all[4].push_back(declared_type(*param, true));
  }
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

// Text would turn a number or flag into a string, `current_date - $1` into a date, and an integer cannot hold 1.5.
bool loses_meaning(const manifest::Param& param, Oid inferred) {
  const auto among = [&](std::initializer_list<Oid> types) {
    return std::ranges::find(types, inferred) != types.end();
  };
  const bool holds_fractions =
      among({oid::numeric, oid::float4, oid::float8, oid::numeric_array, oid::float4_array, oid::float8_array});
  switch (param.type()) {
    case ScalarKind::Integer:
      return !holds_fractions &&
             !among({oid::int2, oid::int4, oid::int8, oid::int2_array, oid::int4_array, oid::int8_array});
    case ScalarKind::Number:
      return !holds_fractions;
    case ScalarKind::Boolean:
      return !among({oid::boolean, oid::boolean_array});
    case ScalarKind::String:
      break;
  }
  return false;
}

void prefer_declared(Session& session, const manifest::Tool& tool, Types& types) {
  for (uint32_t i = 0; i < std::min<size_t>(types.size(), tool.params()->size()); ++i) {
    const manifest::Param& param = *tool.params()->Get(i);
    for (const bool narrow : {false, true}) {
      if (!loses_meaning(param, types[i])) break;
      Types trial = types;
      trial[i] = declared_type(param, narrow);
      if (parsed(parse(session, "", tool.statement()->str(), trial))) types = std::move(trial);
    }
  }
}

}  // namespace

std::vector<Oid> param_types_of(const PGresult* description) {
  Types types(static_cast<size_t>(PQnparams(description)));
  for (size_t i = 0; i < types.size(); ++i) types[i] = PQparamtype(description, static_cast<int>(i));
  return types;
}

Fallible<Result> prepare(Session& session, const manifest::Tool& tool, const std::string& name) {
  std::optional<Failure> first_failure;
  for (Types& start : starting_points(tool)) {
    Result result = infer(session, tool, std::move(start));
    if (parsed(result)) {
      Types types = param_types_of(result.get());
      prefer_declared(session, tool, types);
      result = parse(session, name, tool.statement()->str(), types);
    }
    if (parsed(result)) return result;
    if (!first_failure) first_failure = session.failure_of(result.get());
    if (!is_one_of(sqlstate_of(result.get()), {"42725", "42804", "42883", "42P08", "42P18"})) break;
  }
  return tl::unexpected(*first_failure);
}

}  // namespace guard::postgres_driver
