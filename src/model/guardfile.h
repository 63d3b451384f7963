#pragma once

// What a guardfile declares, with `inherit` merged in.

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "src/base/dialect.h"
#include "src/base/embedded_text.h"
#include "src/base/large_array.h"
#include "src/model/policy.h"

namespace guard {

enum class Provider : uint8_t { Env, File, Literal, Oauth2 };

struct ValueSource {
  Provider provider = Provider::Env;
  std::string address;
  friend bool operator==(const ValueSource&, const ValueSource&) = default;
};

// The first source that gives a value wins.
using ValueChain = std::vector<ValueSource>;

using Number = std::variant<int64_t, double>;
using Scalar = std::variant<bool, int64_t, double, std::string>;

enum class ParamType : uint8_t { String, Integer, Number, Boolean };
enum class ParamFormat : uint8_t { None, Uuid, Date, DateTime };

// For a list, all but the item counts apply to each item.
struct ParamDetails {
  std::string description;
  std::optional<Number> minimum;
  std::optional<Number> maximum;
  std::optional<Scalar> default_value;
  std::vector<Scalar> one_of;
  std::optional<uint32_t> max_length;
  std::optional<uint32_t> min_items;
  std::optional<uint32_t> max_items;
  ParamFormat format = ParamFormat::None;
  ValueChain pinned;
  bool reject_empty = false;  // from `reject-empty-argument`
};

struct Param {
  std::string_view name;
  Location location;                   // of the name
  ParamType type = ParamType::String;  // of the items, for a list
  bool list = false;
  bool required = false;
  // Most params have none, and a file may hold a million params.
  std::unique_ptr<ParamDetails> stated_details;

  const ParamDetails& details() const {
    static const ParamDetails none;
    return stated_details ? *stated_details : none;
  }
  bool pinned() const { return !details().pinned.empty(); }
};

struct SqlGrant {
  std::string tool;   // <verb>_<resource>
  Location location;  // of `can verb resource`
  Located<std::string_view> verb;
  bool reading_verb = false;
  bool marked_destructive = false;  // by the verb `delete` or `method "DELETE"`
  std::string_view description;
  EmbeddedText statement;  // without outer white space
  std::vector<Param> params;
  std::optional<Located<uint32_t>> max_rows;
  std::optional<Located<uint32_t>> max_writes;
  Location cache;  // the `cache` node that names it
};

struct Database {
  Dialect dialect = Dialect::Postgres;
  ValueChain dsn;
  Location location;
};

struct WithheldTool {
  std::string name;
  std::string reason;
  std::string alternative;
};

struct RateLimit {
  uint32_t count = 0;
  std::chrono::nanoseconds window{};
};

// Silences one warning rule within `covers`.
struct Waiver {
  std::string rule;
  std::string reason;
  Location location;  // of the comment
  Location covers;    // a node with its block; empty where the comment stands by none
};

// The two nodes that a `--policy` file may hold, and a guardfile too.
struct Controls {
  std::vector<Located<std::string>> schema_paths;  // relative to the working directory
  std::vector<Policy> policies;                    // one for each file of an `inherit` chain that has one
};

struct Guardfile {
  std::string name;  // the last argument of `wrap`
  Location location;
  std::optional<Database> database;
  LargeArray<SqlGrant> grants;
  std::vector<Located<std::string>> other_tools;  // HTTP, GraphQL and proxy grants
  Controls controls;
  std::vector<const Source*> bases;  // every file that it inherits from

  std::string instructions;
  std::vector<WithheldTool> withheld;
  std::optional<RateLimit> rate_limit;
  // Guards on SQL tools that guardrun does not enforce, by node name. `compile` refuses each.
  std::vector<Located<std::string>> unenforced_guards;
  std::vector<Waiver> waivers;

  // Keeps alive the decoded strings that the views above point into. The others point into their Source.
  std::vector<std::shared_ptr<const void>> storage;
};

}  // namespace guard
