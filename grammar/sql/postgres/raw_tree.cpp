#include "grammar/sql/postgres/raw_tree.h"

#include <fmt/core.h>
#include <pg_query.h>
#include <simdjson.h>

#include <algorithm>
#include <vector>

#include "grammar/sql/postgres/expansion.h"
#include "grammar/sql/postgres/lexer.h"
#include "grammar/sql/postgres/postgres.h"
#include "grammar/sql/postgres/syntax_error.h"
#include "src/base/input_limits.h"

namespace guard::sql::postgres {
namespace {

// One level of our tree is at most eight of JSON.
constexpr size_t json_depth = 8 * size_t{limits::sql_depth} + 32;

class ParseResult {
 public:
  explicit ParseResult(const std::string& text) : result_(pg_query_parse(text.c_str())) {}
  ParseResult(const ParseResult&) = delete;
  ParseResult& operator=(const ParseResult&) = delete;
  ~ParseResult() { pg_query_free_parse_result(result_); }
  const PgQueryParseResult* operator->() const { return &result_; }

 private:
  PgQueryParseResult result_;
};

}  // namespace

// Buffers that one parse hands on to the next on its thread.
struct RawStorage {
  std::string text;
  simdjson::dom::parser parser;
  std::vector<Raw> values;

  void parse(std::string_view sql) {
    text = sql;
    const ParseResult result(text);
    if (result->error != nullptr) {
      // Unlike the server, the library stumbles on a comment inside NOT IN, WITH ORDINALITY, NULLS FIRST and UESCAPE.
      const std::string bare = without_comments(sql);
      if (bare != sql) return parse(bare);
      throw Refusal{syntax_error(sql, result->error->message, result->error->cursorpos)};
    }

    if (parser.max_depth() != json_depth && parser.allocate(0, json_depth) != simdjson::SUCCESS) throw std::bad_alloc();
    const size_t json_bytes = std::strlen(result->parse_tree);
    simdjson::dom::element root;
    const simdjson::error_code error = parser.parse(result->parse_tree, json_bytes).get(root);
    if (error == simdjson::DEPTH_ERROR) refuse_depth({});
    if (error == simdjson::UTF8_ERROR) refuse(FaultKind::Syntax, {}, "the statement is not UTF-8");
    if (error != simdjson::SUCCESS) {
      refuse(FaultKind::Unsupported, {}, fmt::format("cannot read the parse tree: {}", simdjson::error_message(error)));
    }
    make_room({result->parse_tree, json_bytes});
    append<0>(values.data(), {}, root);
  }

  void make_room(std::string_view json) {
    // No value is shorter than a digit and its comma. Past a size where that bound wastes much, count.
    constexpr size_t most_uncounted = 8192;
    size_t most_values = json.size() / 2 + 1;
    if (most_values > most_uncounted) {
      most_values = 1 + std::ranges::count_if(json, [](char c) { return c == ',' || c == '{' || c == '['; });
    }
    if (values.size() < most_values) values.resize(most_values);
  }

  // Gives the place for the next value. Half of all values are objects of one member, as in
  // {"String":{"sval":"id"}}, so that many `Levels` of those are copied without a call.
  template <int Levels>
  [[gnu::always_inline]] static Raw* append(Raw* value, std::string_view key, simdjson::dom::element element) {
    *value = {};
    value->key_ = key;
    if (key.data() == nullptr) value->use_ = Raw::Use::Read;  // an item has no key to ask for
    if (simdjson::dom::object object; element.get(object) == simdjson::SUCCESS) {
      if constexpr (Levels > 0) {
        if (object.size() == 1) {
          return close(value, append_member<Levels - 1>(value, value + 1, object.begin()));
        }
      }
      return append_members(value, object);
    }
    if (element.is_string()) {
      value->text_ = element.get_string().value_unsafe();
    } else if (element.is_int64()) {
      value->number_ = static_cast<int>(element.get_int64().value_unsafe());
    } else if (element.is_array()) {
      return append_items(value, element.get_array().value_unsafe());
    } else if (element.is_bool()) {
      value->number_ = element.get_bool().value_unsafe() ? 1 : 0;
    } else {
      value->refuse_unknown(key);
    }
    return value + 1;
  }

  template <int Levels>
  [[gnu::always_inline]] static Raw* append_member(Raw* owner, Raw* value, simdjson::dom::object::iterator member) {
    if (member.value().is_int64() && same_word(member.key(), "location")) {
      owner->location_ = static_cast<int>(member.value().get_int64().value_unsafe());
      return value;
    }
    ++owner->size_;
    return append<Levels>(value, member.key(), member.value());
  }

  [[gnu::noinline, gnu::flatten]] static Raw* append_members(Raw* owner, simdjson::dom::object object) {
    Raw* next = owner + 1;
    for (auto member = object.begin(), end = object.end(); member != end; ++member) {
      next = append_member<1>(owner, next, member);
    }
    return close(owner, next);
  }

  [[gnu::noinline, gnu::flatten]] static Raw* append_items(Raw* owner, simdjson::dom::array array) {
    Raw* next = owner + 1;
    for (auto item = array.begin(), end = array.end(); item != end; ++item, ++owner->size_) {
      next = append<2>(next, {}, *item);
    }
    return close(owner, next);
  }

  static Raw* close(Raw* owner, Raw* next) {
    owner->extent_ = static_cast<uint32_t>(next - owner);
    return next;
  }
};

namespace {
thread_local std::unique_ptr<RawStorage> spare_storage;
}  // namespace

void refuse(FaultKind kind, Span span, std::string message, std::string help) {
  throw Refusal{{kind, span, std::move(message), std::move(help)}};
}

void refuse_depth(Span span) {
  refuse(FaultKind::Unsupported, span, fmt::format("the statement nests more than {} levels deep", limits::sql_depth),
         "each link of a chain of operators, joins or UNIONs is a level");
}

const Raw Raw::absent;

const Raw& Raw::at(size_t index) const {
  for (const Raw& item : *this) {
    if (index-- == 0) return item;
  }
  return absent;
}

void Raw::expect(std::string_view key, std::initializer_list<std::string_view> values) const {
  const std::string_view value = (*this)[key].text();
  if (!is_one_of(value, values)) refuse_unknown(value);
}

void Raw::expect_all_read() const {
  for (const Raw* value = this + 1; value != this + extent_; ++value) {
    if (value->use_ == Use::Read) continue;
    if (value->use_ == Use::Unread) value->refuse_unknown(value->key_);
    value += value->extent_ - 1;
  }
}

std::vector<const Raw*> Raw::find_all(std::string_view kind) const {
  std::vector<const Raw*> found;
  for (const Raw* value = this; value != this + extent_; ++value) {
    if (value->key_ == kind) found.push_back(value);
  }
  return found;
}

Span Raw::start() const {
  uint32_t lowest = 0;
  for (const Raw* value = this; value != this + extent_; ++value) {
    if (value->location_ <= 0) continue;
    const auto at = static_cast<uint32_t>(value->location_);
    if (lowest == 0 || at < lowest) lowest = at;
  }
  return {lowest, lowest};
}

void Raw::refuse_unknown(std::string_view what) const {
  refuse(FaultKind::Unsupported, start(), fmt::format("cannot analyse this construct (`{}` in the parse tree)", what));
}

RawTree::RawTree(std::string_view text)
    : storage_(spare_storage ? std::move(spare_storage) : std::make_unique<RawStorage>()) {
  if (expands_too_far(text)) {
    refuse(FaultKind::Unsupported, {}, "the statement's multi-column assignments are too large to analyse",
           "assign the columns one by one");
  }
  storage_->parse(text);
}

RawTree::~RawTree() { spare_storage = std::move(storage_); }

const Raw& RawTree::statements() const { return storage_->values.front()["stmts"]; }

std::string grammar_version() { return "PostgreSQL " PG_VERSION; }

}  // namespace guard::sql::postgres
