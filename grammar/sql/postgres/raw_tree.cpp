#include "grammar/sql/postgres/raw_tree.h"

#include <pg_query.h>

#include <climits>
#include <concepts>
#include <cstdlib>
#include <string>
#include <type_traits>
#include <utility>

#include "grammar/sql/postgres/lexer.h"
#include "grammar/sql/postgres/long_runs.h"
#include "grammar/sql/postgres/postgres.h"
#include "grammar/sql/postgres/raw_builder.h"
#include "grammar/sql/postgres/syntax_error.h"

// Both libpg_query and PostgreSQL define these.
constexpr std::string_view library_version = PG_VERSION;
constexpr int library_major_version = PG_VERSION_NUM / 10000;
#undef PG_MAJORVERSION
#undef PG_VERSION
#undef PG_VERSION_NUM

// Last, and in no other file, because their macros take names such as `printf` and `foreach`.
extern "C" {
#include <pg_query/pg_query_internal.h>
// After the above, which brings postgres.h.
#include <nodes/parsenodes.h>
}
#include "grammar/sql/postgres/nodes_generated.h"

// The headers may be of a later minor release than the library. The generated code checks its fields and enumerations.
static_assert(PG_MAJORVERSION_NUM == library_major_version, "PostgreSQL's headers must be of libpg_query's version");
static_assert(T_PublicationTable == 412, "the last of the grammar's tags is not where libpg_query 15 has it");

namespace guard::sql::postgres {
namespace {

// The library's tree, in its own memory. A thread can have only one at a time.
class LibraryParse {
 public:
  explicit LibraryParse(const std::string& text)
      : memory_(pg_query_enter_memory_context()), result_(pg_query_raw_parse(text.c_str())) {}
  LibraryParse(const LibraryParse&) = delete;
  LibraryParse& operator=(const LibraryParse&) = delete;
  ~LibraryParse() {
    if (result_.error != nullptr) pg_query_free_error(result_.error);
    std::free(result_.stderr_buffer);
    pg_query_exit_memory_context(memory_);
  }
  const PgQueryInternalParsetreeAndError* operator->() const { return &result_; }

 private:
  MemoryContext memory_;
  PgQueryInternalParsetreeAndError result_;
};

std::span<const ListCell> cells(const ::List* list) {
  return {list != nullptr ? list->elements : nullptr, static_cast<size_t>(list_length(list))};
}

int location_of(const auto& node) {
  if constexpr (requires { int{node.location}; }) return node.location;
  return 0;
}

// Gives the keys and values of the library's public JSON, to which a test holds it. The C type of a field picks the
// overload, so a type that is not provided for here does not compile.
class Copier {
 public:
  Copier(RawBuilder& out, Arena& arena, bool all_utf8) : out_(out), arena_(arena), all_utf8_(all_utf8) {}

  void statements(const ::List* list) {
    out_.restart();
    const RawBuilder::Opened opened = out_.open({});
    for (const ListCell& cell : cells(list)) node({}, *static_cast<const ::RawStmt*>(cell.ptr_value));
    out_.close(opened);
  }

  template <class Kind>
  [[gnu::noinline]] void node(std::string_view key, const Kind& node) {
    const RawBuilder::Opened opened = out_.open(key);
    fields(node);
    out_.close(opened, location_of(node));
  }
  [[noreturn]] static void refuse_node() { Raw::none().refuse_unknown("node"); }

  template <class Value>
  [[gnu::always_inline]] void field(std::string_view key, const Value& value) {
    if constexpr (std::is_class_v<Value>) {
      node(key, value);
    } else if (std::is_enum_v<Value> || value != Value{}) {
      add(key, value);
    }
  }

 private:
  void fields(const auto& node) { nodes::visit_fields(node, *this); }
  void fields(const ::List& list) { add("items", &list); }

  void fields(const ::A_Const& constant) {
    if (constant.isnull) return field("isnull", true);
    const auto& value = constant.val;
    if (IsA(&value, Integer)) return node("ival", value.ival);
    if (IsA(&value, Float)) return node("fval", value.fval);
    if (IsA(&value, Boolean)) return node("boolval", value.boolval);
    if (IsA(&value, String)) return node("sval", value.sval);
    if (IsA(&value, BitString)) return node("bsval", value.bsval);
    refuse_node();
  }

  // All targets of `(a, b) = value` point to the one value. Copied for each, nested ones would grow exponentially.
  void fields(::MultiAssignRef target) {
    if (target.colno > 1) target.source = nullptr;
    nodes::visit_fields(target, *this);
  }

  void add(std::string_view key, std::integral auto number) {
    // Only the count of FETCH ALL is larger.
    out_.add_number(key, std::in_range<int>(+number) ? static_cast<int>(number) : INT_MAX);
  }
  void add(std::string_view key, char letter) { out_.add_text(key, arena_.text({&letter, 1})); }

  [[gnu::always_inline]] void add(std::string_view key, const char* text) {
    if (!all_utf8_ && find_invalid_utf8(text) != std::string_view::npos) {
      refuse(FaultKind::Syntax, {}, "the statement is not UTF-8");
    }
    out_.add_text(key, arena_.text(text));
  }

  template <class Enum>
    requires std::is_enum_v<Enum>
  void add(std::string_view key, Enum value) {
    const std::string_view word = nodes::spelling(value);
    if (word.empty()) Raw::none().refuse_unknown(key);
    out_.add_text(key, word);
  }

  [[gnu::noinline]] void add(std::string_view key, const ::List* list) {
    if (!IsA(list, List)) refuse_node();
    const RawBuilder::Opened opened = out_.open(key);
    for (const ListCell& cell : cells(list)) add({}, static_cast<const ::Node*>(cell.ptr_value));
    out_.close(opened);
  }

  // A field that may hold any kind of node gets a wrapper, whose one key names the kind.
  void add(std::string_view key, const ::Node* any) {
    const RawBuilder::Opened opened = out_.open(key);
    if (any != nullptr) nodes::visit_node(*any, *this);
    out_.close(opened);
  }
  void add(std::string_view key, const ::Expr* any) { add(key, reinterpret_cast<const ::Node*>(any)); }

  template <class Kind>
    requires std::is_class_v<Kind>
  void add(std::string_view key, const Kind* known) {
    node(key, *known);
  }

  // Only a plan has costs and sets of numbers.
  static void add(std::string_view /*key*/, double /*cost*/) { refuse_node(); }
  static void add(std::string_view /*key*/, const ::Bitmapset* /*set*/) { refuse_node(); }

  RawBuilder& out_;
  Arena& arena_;
  bool all_utf8_;  // a script may have other bytes, but only where the tree does not keep them
};

// One parse hands its buffers on to the next on its thread.
thread_local std::unique_ptr<RawBuilder> spare_builder;
thread_local std::string terminated_text;

void parse_into(RawBuilder& out, std::string_view text, Arena& arena) {
  std::string bare;
  {
    terminated_text = text;
    const LibraryParse parse(terminated_text);
    if (parse->error == nullptr) {
      return Copier(out, arena, find_invalid_utf8(text) == std::string_view::npos).statements(parse->tree);
    }
    // Unlike the server, the library stumbles on a comment inside NOT IN, WITH ORDINALITY, NULLS FIRST and UESCAPE.
    bare = without_comments(text);
    if (bare == text) throw Refusal{syntax_error(text, parse->error->message, parse->error->cursorpos)};
  }
  parse_into(out, bare, arena);
}

}  // namespace

RawTree::RawTree(std::string_view text, Arena& arena)
    : builder_(spare_builder ? std::move(spare_builder) : std::make_unique<RawBuilder>()) {
  if (std::optional<Fault> fault = overlong_run(text)) throw Refusal{*std::move(fault)};
  parse_into(*builder_, text, arena);
}

RawTree::~RawTree() { spare_builder = std::move(builder_); }

const Raw& RawTree::statements() const { return builder_->first(); }

std::string grammar_version() { return std::string("PostgreSQL ").append(library_version); }

}  // namespace guard::sql::postgres
