#pragma once

// From libpg_query's tree to ours. Whatever is not known here throws a Refusal.

#include <string_view>
#include <vector>

#include "grammar/sql/postgres/locator.h"
#include "grammar/sql/postgres/raw.h"
#include "grammar/sql/tree/arena.h"
#include "grammar/sql/tree/tree.h"
#include "src/base/input_limits.h"

namespace guard::sql::postgres {

// Whether a statement of this node kind is a query or a write.
bool is_query_kind(std::string_view kind);

class Lowering {
 public:
  // What it builds lives in `arena`, which must be that of the raw tree, and outlasts both the text and that tree.
  Lowering(std::string_view text, Arena& arena) : text_(text), arena_(arena), locator_(text) {}

  // These two also prove that all of the node was read.
  const Query* whole_query(const Raw& node);
  const Expr* whole_expr(const Raw& node);

  TypeName type_name(const Raw& fields);
  Path relation_name(const Raw& fields);
  Path path(const Raw& strings, Span start);

 private:
  using ExprList = std::pmr::vector<const Expr*>;

  class Level {
   public:
    Level(Lowering& lowering, const Raw& node, int levels = 1) : depth_(lowering.depth_), levels_(levels) {
      if (depth_ + levels_ > limits::sql_depth) refuse_depth(node.start());
      depth_ += levels_;
    }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { depth_ -= levels_; }

   private:
    int& depth_;
    int levels_;
  };

  template <class Lower>
  auto each(const Raw& list, Lower lower) {
    using Item = decltype(lower(list));
    static_assert(std::is_trivially_destructible_v<Item>);
    Item* items = arena_.allocate<Item>(list.size());
    size_t count = 0;
    // Built where they stay, which spares each a slow copy.
    for (const Raw& item : list) ::new (static_cast<void*>(items + count++)) Item(lower(item));
    return List<Item>(items, count);
  }
  template <class Node>
  const Expr* make(Span span, Node node) {
    return arena_.emplace<Expr>(span, node);
  }
  ExprList expr_list() { return ExprList(arena_.resource()); }

  // lowering.cpp
  Span place(const Raw& fields);
  Span next_part(const Name& part) const;
  List<Name> names_from(const Raw& strings, uint32_t offset);
  void refuse_newer_keyword(Path path) const;

  // lower_expr.cpp
  const Expr* expr(const Raw& node);
  const Expr* optional_expr(const Raw& node) { return node ? expr(node) : nullptr; }
  Exprs exprs(const Raw& list);
  void add_exprs(const Raw& list, ExprList& out);
  const Expr* column_ref(const Raw& fields, Span span);
  const Expr* placeholder(const Raw& fields, Span span);
  const Expr* constant(const Raw& fields, Span span);
  const Expr* default_value(const Raw& fields, Span span);
  void refuse_placeholder(const Raw& node, std::string_view help);
  const Expr* cast(const Raw& fields, Span span);
  const Expr* case_expr(const Raw& fields, Span span);
  const Expr* sublink(const Raw& fields, Span span);
  const Expr* indirection(const Raw& fields, Span span);
  bool add_indices(const Raw& fields, ExprList& out);
  const Expr* current_of(const Raw& fields, Span span);

  // lower_operator.cpp
  const Expr* operation(const Raw& fields, Span span);
  const Expr* symbol_operation(const Raw& fields, Span span, Path symbol);
  Exprs pattern_operands(const Raw& fields, Span span);
  const Expr* logic(const Raw& fields, Span span);
  const Expr* null_test(const Raw& fields, Span span);
  const Expr* boolean_test(const Raw& fields, Span span);
  const Expr* row(const Raw& fields, Span span);
  const Expr* array(const Raw& fields, Span span);
  const Expr* collate(const Raw& fields, Span span);

  // lower_call.cpp
  const Expr* call(const Raw& fields, Span span);
  const Expr* keyword_call(std::string_view keyword, Exprs arguments, Span span);
  const Expr* named_argument(const Raw& fields, Span span);
  const Expr* coalesce(const Raw& fields, Span span);
  const Expr* min_max(const Raw& fields, Span span);
  const Expr* grouping(const Raw& fields, Span span);
  const Expr* value_function(const Raw& fields, Span span);
  const Expr* xml(const Raw& fields, Span span);
  const Expr* xml_serialize(const Raw& fields, Span span);
  void add_labelled(const Raw& targets, ExprList& out);
  void add_sort_keys(const Raw& list, ExprList& out);
  void add_window(const Raw& fields, ExprList& out);

  // lower_query.cpp
  const Query* query(const Raw& node);
  const Query* select_query(const Raw& fields);
  void select_body(const Raw& fields, Query& query);
  Span select_keyword(const Raw& fields);
  Select select(const Raw& fields);
  void add_group_keys(const Raw& list, ExprList& out, Select& select);
  List<Output> outputs(const Raw& targets);
  void with_clause(const Raw& fields, Query& query);
  Cte cte(const Raw& fields);
  List<RowLock> locks(const Raw& list);

  // lower_from.cpp
  From from(const Raw& list);
  const FromItem* from_item(const Raw& node);
  FromItem table(const Raw& fields);
  FromItem sampled_table(const Raw& fields);
  FromItem derived_table(const Raw& fields);
  FromItem table_function(const Raw& fields);
  FromItem xml_table(const Raw& fields);
  FromItem join(const Raw& fields);
  Alias alias(const Raw& fields, Span item);
  List<ColumnDefinition> column_definitions(const Raw& list);

  // lower_write.cpp
  Insert insert(const Raw& fields);
  From written_table(const Raw& fields);
  Update update(const Raw& fields);
  Delete delete_from(const Raw& fields);
  Merge merge(const Raw& fields);
  MergeBranch merge_branch(const Raw& fields);
  Upsert upsert(const Raw& fields);
  const Expr* conflict_key(const Raw& fields);
  Name target(const Raw& fields, ExprList& subscripts);
  List<Assignment> assignments(const Raw& targets);

  std::string_view text_;
  Arena& arena_;
  Locator locator_;
  int depth_ = 0;
  Span last_place_;
};

}  // namespace guard::sql::postgres
