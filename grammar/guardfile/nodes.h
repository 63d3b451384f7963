#pragma once

// The language as a table. The shape check, completion, hover and guardfile(5) all read it.

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace guard::guardfile {

// Where a node may stand.
enum class Place : uint8_t {
  File,
  Policy,
  Wrap,
  Valued,
  Chain,
  Grant,
  Sql,
  Param,
  Auth,
  Query,
  Body,
  Fields,
  Object,
  Entry,
  Variant,
  Fixed,
  Graphql,
  Proxy,
  Instructions,
  Resource,
  Prompt,
  App,
  Csp,
  RateLimit,
  Withhold,
  Pin,
  Oauth2Client,
  Nowhere,
};

enum class Count : uint8_t { Optional, One, Any, AtLeastOne };

enum class Type : uint8_t {
  Text,  // not empty
  AnyText,
  Word,  // one of `words`
  Boolean,
  Number,
  Integer,      // from `least` to `most`
  Limit,        // the same, bare or in a string
  QuotedLimit,  // the same, and other runtimes read it only in a string
  Duration,     // above zero, and up to `most` hours
  Anything,
};

// An argument or a property.
struct ValueSpec {
  std::string_view name;
  Type type = Type::Text;
  std::string_view doc;  // of a property
  Count count = Count::Optional;
  std::initializer_list<std::string_view> words;
  int64_t least = 0;
  int64_t most = 0;
  bool extension = false;  // other runtimes refuse it
};

// The name of a row that stands for every name.
inline constexpr std::string_view any_name = "*";

struct NodeSpec {
  std::string_view name;
  Count count = Count::Optional;
  std::string_view doc;
  std::initializer_list<ValueSpec> arguments;  // only the last may repeat
  std::initializer_list<ValueSpec> properties;
  Place block = Place::Nowhere;
  bool extension = false;  // other runtimes refuse it
};

struct BlockSpec {
  Place place = Place::Nowhere;
  std::string_view title;  // completes "Nodes ...", such as "in `sql`"
  std::span<const NodeSpec> nodes;
};

// In the order of Place, without Nowhere.
std::span<const BlockSpec> all_blocks();
const BlockSpec& block_at(Place place);

const NodeSpec* find_node(Place place, std::string_view name);
const ValueSpec* find_property(const NodeSpec& node, std::string_view name);
const ValueSpec* find_argument(const NodeSpec& node, size_t position);

constexpr bool is_required(Count count) { return count == Count::One || count == Count::AtLeastOne; }
constexpr bool may_repeat(Count count) { return count == Count::Any || count == Count::AtLeastOne; }

// Such as `table NAME read|write|none` or `cache TOOL ttl=DURATION`. Optional properties are left out.
std::string synopsis(const NodeSpec& node);
// Such as "a whole number from 1 to 10000".
std::string expectation(const ValueSpec& value);

}  // namespace guard::guardfile
