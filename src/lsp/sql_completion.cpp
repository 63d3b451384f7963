// Half-written SQL has no tree, so this goes by tokens. It only suggests: no verdict rests on it.

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "grammar/sql/front_end.h"
#include "src/base/text.h"
#include "src/compile/bare_names.h"
#include "src/lsp/completion.h"
#include "src/manifest/sql_names.h"

namespace guard::lsp {
namespace {

using catalog::Relation;

class SqlCompleter {
 public:
  SqlCompleter(const Cursor& cursor, const compile::Analysis& analysis)
      : cursor_(cursor),
        catalog_(*analysis.catalog),
        policy_(analysis.policy),
        text_(cursor.statement->text),
        tokens_(sql::tokenize(catalog_.dialect(), text_)) {}

  std::vector<Completion> complete() {
    ptrdiff_t last =
        std::ranges::count_if(tokens_,
                              [&](const sql::Token& token) { return token.span.begin < cursor_.statement_offset; }) -
        1;
    if (last >= 0 && cursor_.offset <= cursor_.statement->locate(tokens_[last].span).span.end) {
      if (tokens_[last].kind == sql::TokenKind::String) return {};
      if (is_name(last)) --last;
    }
    const std::string qualifier = word(last) == "." ? word(last - 1) : "";
    if (introduces_table(qualifier.empty() ? last : last - 2)) {
      add_tables(qualifier);
      return items_;
    }
    for (ptrdiff_t i = 1; i < std::ssize(tokens_); ++i) {
      if (introduces_table(i - 1) || word(i - 1) == ",") add_columns_of_table_at(i, qualifier);
    }
    if (items_.empty()) add_tables(qualifier);
    return items_;
  }

 private:
  bool is_name(ptrdiff_t i) const {
    return i >= 0 && i < std::ssize(tokens_) &&
           (tokens_[i].kind == sql::TokenKind::Word || tokens_[i].kind == sql::TokenKind::QuotedName);
  }

  // Without quotes, and if it had none in lower case.
  std::string word(ptrdiff_t i) const {
    if (i < 0 || i >= std::ssize(tokens_)) return {};
    const std::string_view written = text_.substr(tokens_[i].span.begin, tokens_[i].span.size());
    return tokens_[i].kind == sql::TokenKind::QuotedName ? std::string(written.substr(1, written.size() - 2))
                                                         : ascii_lower(written);
  }

  bool introduces_table(ptrdiff_t i) const {
    const std::string keyword = word(i);
    return keyword == "from" || keyword == "join" || keyword == "into" || keyword == "update" || keyword == "table" ||
           keyword == "using";
  }

  // As it must be typed in SQL, inside this KDL string.
  std::string typed_form(const std::string& name) const {
    if (compile::may_stand_bare(catalog_.dialect(), name)) return name;
    // SQLite takes backticks too, which need no escape in KDL.
    const Dialect quoting = catalog_.dialect() == Dialect::Postgres ? Dialect::Postgres : Dialect::Mysql;
    const std::string_view string = cursor_.entry.value.location.text();
    std::string typed;
    for (const char c : manifest::quoted_name(quoting, name)) {
      if (string.starts_with('"') && (c == '\\' || (c == '"' && !string.starts_with(R"(""")")))) typed += '\\';
      typed += c;
    }
    return typed;
  }

  void add_tables(const std::string& schema) {
    for (const Relation* relation : catalog_.relations()) {
      if (relation->kind == catalog::RelationKind::Sequence || relation->shadow || !is_readable(*relation)) continue;
      if (!schema.empty() && !equal_ignoring_ascii_case(schema, relation->schema)) continue;
      const bool qualify = schema.empty() && !relation->schema.empty() && relation->schema != catalog_.default_schema();
      items_.push_back({qualify ? relation->schema + "." + relation->name : relation->name,
                        ItemKind::Table,
                        relation->query ? "view" : "table",
                        {},
                        (qualify ? typed_form(relation->schema) + "." : "") + typed_form(relation->name)});
    }
  }

  void add_columns_of_table_at(ptrdiff_t i, const std::string& qualifier) {
    const bool qualified = word(i + 1) == ".";
    const std::string schema = qualified ? word(i) : "";
    i += qualified ? 2 : 0;
    const Relation* relation = is_name(i) ? catalog_.find_relation(schema, word(i), {}) : nullptr;
    if (relation == nullptr || !is_readable(*relation)) return;
    if (!qualifier.empty() && qualifier != word(i) && qualifier != word(word(i + 1) == "as" ? i + 2 : i + 1)) return;
    if (!listed_.insert(relation).second) return;
    for (const catalog::Column* column : relation->columns) {
      if (policy_.column_denial({relation->schema, relation->name}, column->name) != nullptr) continue;
      items_.push_back({column->name,
                        ItemKind::Column,
                        fmt::format("{} ({})", column->declared_type, relation->name),
                        {},
                        typed_form(column->name)});
    }
  }

  bool is_readable(const Relation& relation) const {
    return policy_.access({relation.schema, relation.name}).access != Access::None;
  }

  const Cursor& cursor_;
  const catalog::Catalog& catalog_;
  const PolicySet& policy_;
  std::string_view text_;
  std::vector<sql::Token> tokens_;
  std::unordered_set<const Relation*> listed_;
  std::vector<Completion> items_;
};

}  // namespace

std::vector<Completion> complete_sql(const Cursor& cursor, const compile::Analysis& analysis) {
  return analysis.catalog ? SqlCompleter(cursor, analysis).complete() : std::vector<Completion>();
}

}  // namespace guard::lsp
