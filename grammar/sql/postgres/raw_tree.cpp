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
    append(values.data(), {}, root);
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

  // Gives the place for the next value.
  [[gnu::always_inline]] static Raw* append(Raw* value, std::string_view key, simdjson::dom::element element) {
    using Type = simdjson::dom::element_type;
    *value = {};
    value->key_ = key;
    switch (element.type()) {
      case Type::STRING:
        value->text_ = element.get_string().value_unsafe();
        return value + 1;
      case Type::INT64:
        value->number_ = static_cast<int>(element.get_int64().value_unsafe());
        return value + 1;
      case Type::BOOL:
        value->number_ = element.get_bool().value_unsafe() ? 1 : 0;
        return value + 1;
      case Type::OBJECT:
        return append_members(value, element.get_object().value_unsafe());
      case Type::ARRAY:
        return append_items(value, element.get_array().value_unsafe());
      case Type::UINT64:
      case Type::DOUBLE:
      case Type::NULL_VALUE:
        break;
    }
    value->refuse_unknown(key);
  }

  [[gnu::noinline]] static Raw* append_members(Raw* owner, simdjson::dom::object object) {
    Raw* next = owner + 1;
    for (auto member = object.begin(), end = object.end(); member != end; ++member, ++owner->size_) {
      next = append(next, member.key(), member.value());
    }
    owner->extent_ = static_cast<uint32_t>(next - owner);
    return next;
  }

  [[gnu::noinline]] static Raw* append_items(Raw* owner, simdjson::dom::array array) {
    Raw* next = owner + 1;
    for (auto item = array.begin(), end = array.end(); item != end; ++item, ++owner->size_)
      next = append(next, {}, *item);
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
  if (std::ranges::find(values, value) == values.end()) refuse_unknown(value);
}

void Raw::expect_all_read() const {
  for (const Raw* value = this + 1; value != this + extent_;
       value += value->use_ == Use::Ignored ? value->extent_ : 1) {
    if (value->use_ == Use::Unread && !value->key_.empty()) value->refuse_unknown(value->key_);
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
    if (value->key_ != "location" || value->number_ < 0) continue;
    const auto at = static_cast<uint32_t>(value->number_);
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
