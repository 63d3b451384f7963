// SQLite's virtual tables, whose modules decide their columns.

#include "src/catalog/apply.h"
#include "src/catalog/words.h"

namespace guard::catalog {
namespace {

// The name or string that `text` starts with, without its quotes.
std::string leading_name(std::string_view text) {
  text = trim(text);
  if (text.empty() || std::string_view("'\"`[").find(text[0]) == std::string_view::npos) {
    return std::string(text.substr(0, text.find_first_of(" \t\r\n=(")));
  }
  const char close = text[0] == '[' ? ']' : text[0];
  std::string name;
  for (size_t i = 1; i < text.size(); ++i) {
    if (text[i] == close && !text.substr(i + 1).starts_with(close)) break;
    name += text[i];
    if (text[i] == close) ++i;
  }
  return name;
}

class Definition {
 public:
  Definition(const Session& session, StoredRelation& table, sql::List<std::string_view> arguments)
      : session_(session), table_(table), arguments_(arguments) {}

  void full_text(bool fts5) {
    std::string language_column = "__langid";
    for (const std::string_view argument : arguments_) {
      const std::string name = leading_name(argument);
      const size_t equals = argument.find('=');
      if (equals == std::string_view::npos) {
        if (fts5 || !equal_ignoring_ascii_case(name, "tokenize")) add(name);
      } else if (equal_ignoring_ascii_case(name, "content")) {
        table_.content_name = leading_name(argument.substr(equals + 1));
      } else if (equal_ignoring_ascii_case(name, "content_rowid")) {
        table_.content_rowid = leading_name(argument.substr(equals + 1));
      } else if (equal_ignoring_ascii_case(name, "languageid")) {
        language_column = leading_name(argument.substr(equals + 1));
      }
    }
    // FTS4 then takes the columns of its content table.
    if (table_.columns.empty() && !table_.content_name.empty()) {
      if (const Relation* content = session_.store.relation_in(table_.schema, table_.content_name)) {
        for (const Column* column : content->columns) add(column->name);
      }
    }
    if (table_.columns.empty()) add("content");
    add(table_.name, true);
    add(fts5 ? "rank" : "docid", true);
    if (fts5) return;
    make_rowid(stored(table_.columns.back()));
    add(language_column, true);
  }

  // The words of a full-text table.
  void vocabulary(bool fts5) {
    const size_t named = fts5 ? 2 : 1;
    if (arguments_.size() < named) return unknown(true);
    table_.content_name = leading_name(arguments_[arguments_.size() - named]);
    table_.shadow = true;
    const std::string kind = ascii_lower(leading_name(arguments_.back()));
    const std::string_view columns = !fts5           ? "term col documents occurrences"
                                     : kind == "row" ? "term doc cnt"
                                     : kind == "col" ? "term col doc cnt"
                                                     : "term doc col offset";
    for (const std::string_view name : split_words(columns)) add(name);
    if (!fts5) add("languageid", true);
  }

  void rtree() {
    for (const std::string_view argument : arguments_) {
      const std::string_view text = trim(argument);
      add(leading_name(text.starts_with('+') ? text.substr(1) : text));
    }
    if (!table_.columns.empty()) make_rowid(stored(table_.columns.front()));
  }

  void unknown(bool may_read_other_tables) {
    mark(table_.uncertain_columns, session_.where);
    if (may_read_other_tables) mark(table_.uncertain_reads, session_.where);
  }

 private:
  // As an INTEGER PRIMARY KEY is.
  void make_rowid(StoredColumn& column) {
    column.declared_type = "integer";
    column.type = {TypeKind::Integer};
    add_key(session_, table_, {.columns = std::array{sql::Name{column.name}}, .primary = true});
  }

  void add(std::string_view name, bool hidden = false) {
    StoredColumn column;
    column.name = name;
    column.location = session_.where;
    column.type_enforced = false;
    column.hidden = hidden;
    add_column(session_, table_, std::move(column));
  }

  const Session& session_;
  StoredRelation& table_;
  sql::List<std::string_view> arguments_;
};

}  // namespace

void define_virtual_table(const Session& session, StoredRelation& table, const ddl::CreateTable& create) {
  table.is_virtual = true;
  Definition definition(session, table, create.module_arguments);
  const std::string module = ascii_lower(create.module.text);
  if (is_one_of(module, {"fts3", "fts4", "fts5"})) return definition.full_text(module == "fts5");
  if (is_one_of(module, {"fts4aux", "fts5vocab"})) return definition.vocabulary(module == "fts5vocab");
  if (is_one_of(module, {"rtree", "rtree_i32"})) return definition.rtree();
  definition.unknown(!is_one_of(module, {"geopoly", "vec0", "vss0", "spellfix1", "fts3tokenize"}));
}

void link_virtual_table(Store& store, StoredRelation& table) {
  if (!table.content_name.empty()) {
    // A rename does not rewrite a module's arguments.
    table.content = store.relation_in(table.schema, table.content_name);
    if (table.content == nullptr)
      table.content = store.relation_by_following({{}, table.content_name}, {table.created});
    if (table.content == nullptr || table.content == &table) {
      table.content = nullptr;
      mark(table.uncertain_reads, table.location);
    }
  }
  for (const char* suffix : {"_content", "_data", "_idx", "_docsize", "_config", "_segments", "_segdir", "_stat",
                             "_node", "_rowid", "_parent"}) {
    StoredRelation* shadow = store.relation_in(table.schema, table.name + suffix);
    if (shadow == nullptr || shadow->kind != RelationKind::Table || shadow->is_virtual || shadow == table.content)
      continue;
    shadow->shadow = true;
    shadow->content = &table;
  }
}

}  // namespace guard::catalog
