#include <algorithm>

#include "grammar/sql/ddl/postgres/definer.h"
#include "grammar/sql/postgres/lexer.h"
#include "src/base/text.h"

namespace guard::sql::postgres {
namespace {

// The bits of LIKE's INCLUDING.
constexpr int like_defaults = 1 << 3;
constexpr int like_generated = 1 << 4;
constexpr int like_identity = 1 << 5;
constexpr int like_indexes = 1 << 6;

constexpr std::string_view commands_without_bearing[] = {"AT_AddOf",
                                                         "AT_AlterColumnGenericOptions",
                                                         "AT_AlterConstraint",
                                                         "AT_ChangeOwner",
                                                         "AT_ClusterOn",
                                                         "AT_DisableRowSecurity",
                                                         "AT_DisableRule",
                                                         "AT_DisableTrig",
                                                         "AT_DisableTrigAll",
                                                         "AT_DisableTrigUser",
                                                         "AT_DropCluster",
                                                         "AT_DropOf",
                                                         "AT_DropOids",
                                                         "AT_EnableAlwaysRule",
                                                         "AT_EnableAlwaysTrig",
                                                         "AT_EnableReplicaRule",
                                                         "AT_EnableReplicaTrig",
                                                         "AT_EnableRowSecurity",
                                                         "AT_EnableRule",
                                                         "AT_EnableTrig",
                                                         "AT_EnableTrigAll",
                                                         "AT_EnableTrigUser",
                                                         "AT_ForceRowSecurity",
                                                         "AT_GenericOptions",
                                                         "AT_NoForceRowSecurity",
                                                         "AT_ReplicaIdentity",
                                                         "AT_ResetOptions",
                                                         "AT_SetAccessMethod",
                                                         "AT_SetCompression",
                                                         "AT_SetIdentity",
                                                         "AT_SetLogged",
                                                         "AT_SetOptions",
                                                         "AT_SetStatistics",
                                                         "AT_SetStorage",
                                                         "AT_SetTableSpace",
                                                         "AT_SetUnLogged",
                                                         "AT_ValidateConstraint"};

constexpr std::pair<std::string_view, ddl::ColumnProperty> column_commands[] = {
    {"AT_AlterColumnType", ddl::ColumnProperty::Type},      {"AT_SetNotNull", ddl::ColumnProperty::NotNull},
    {"AT_DropNotNull", ddl::ColumnProperty::NotNull},       {"AT_ColumnDefault", ddl::ColumnProperty::Default},
    {"AT_AddIdentity", ddl::ColumnProperty::AutoIncrement}, {"AT_DropIdentity", ddl::ColumnProperty::AutoIncrement},
    {"AT_DropExpression", ddl::ColumnProperty::Generated}};

bool is_temporary(const Raw& relation) { return relation["relpersistence"].text() == "t"; }
bool cascades(const Raw& fields) { return fields["behavior"].text() == "DROP_CASCADE"; }
ddl::IfExists skip_if(bool stated) { return stated ? ddl::IfExists::Skip : ddl::IfExists::Fail; }

bool is_on(const Raw& option) {
  const Raw& value = option["arg"];
  if (!value) return static_cast<bool>(option);
  if (value.kind() == "Integer") return value.fields()["ival"].flag();
  const std::string word = ascii_lower((value.kind() == "TypeName" ? value.fields()["names"].at(0) : value).string());
  return word == "on" || word == "1" || word.starts_with('t') || word.starts_with('y');
}

ddl::KeyAction key_action(const Raw& fields, std::string_view key) {
  return fields.choose<ddl::KeyAction>(key, {{"a", ddl::KeyAction::None},
                                             {"r", ddl::KeyAction::None},
                                             {"c", ddl::KeyAction::Cascade},
                                             {"n", ddl::KeyAction::SetNull},
                                             {"d", ddl::KeyAction::SetDefault}});
}

}  // namespace

ddl::ColumnSpec Definer::column(const Raw& fields) {
  ddl::ColumnSpec column{name(fields["colname"])};
  const Span written = Lexer(parsed_, fields.location()).next().span;
  if (const auto whole = reader_.span_of(written_); whole && written.end <= whole->size()) {
    column.name.span = {whole->begin + written.begin, whole->begin + written.end};
  }
  if (const Raw& type = fields["typeName"]) {
    column.type = lowering_.type_name(type);
    Lexer lexer(parsed_, type.location());
    const uint32_t begin = lexer.next().span.begin;
    const size_t first_end = lexer.offset();
    const bool more =
        !lexer
             .take_until({",", "not", "null", "default", "constraint", "primary", "unique", "check", "references",
                          "generated", "collate", "compression", "options", "using", "cascade", "restrict"})
             .empty();
    column.declared_type = arena_.text(parsed_.substr(begin, (more ? lexer.offset() : first_end) - begin));
  }
  return column;
}

const Expr* Definer::default_value(const Raw& node) {
  const Query* query = node ? readable_expression(node) : nullptr;
  return query != nullptr ? std::get<Select>(query->body).outputs.front().value : nullptr;
}

void Definer::add_column(const Raw& fields, bool if_not_exists, Parts& parts) {
  ddl::ColumnSpec spec = column(fields);
  const size_t index = parts.size();
  parts.emplace_back();
  for (const Raw& node : fields["constraints"]) {
    const Raw& constraint = node.as("Constraint");
    const std::string_view kind = constraint["contype"].text();
    if (kind == "CONSTR_NOTNULL") {
      spec.not_null = true;
    } else if (kind == "CONSTR_DEFAULT") {
      spec.default_value = default_value(constraint["raw_expr"]);
    } else if (kind == "CONSTR_IDENTITY") {
      spec.auto_increment = spec.not_null = true;
    } else if (kind == "CONSTR_GENERATED") {
      spec.generated = readable_expression(constraint["raw_expr"]);
      spec.generated_unreadable = spec.generated == nullptr;
    } else {
      add_constraint(constraint, arena_.list({spec.name}), parts);
    }
  }
  parts[index] = ddl::AddColumn{spec, if_not_exists};
}

void Definer::add_constraint(const Raw& fields, List<Name> own_column, Parts& parts) {
  const std::string_view kind = fields["contype"].text();
  const auto columns = [&](std::string_view key) { return own_column.empty() ? names(fields[key]) : own_column; };
  if (kind == "CONSTR_PRIMARY" || kind == "CONSTR_UNIQUE") {
    parts.emplace_back(ddl::AddKey{.name = name(fields["conname"]),
                                   .columns = columns("keys"),
                                   .primary = kind == "CONSTR_PRIMARY",
                                   .using_index = name(fields["indexname"])});
  } else if (kind == "CONSTR_FOREIGN") {
    parts.emplace_back(ddl::AddForeignKey{name(fields["conname"]), columns("fk_attrs"), relation(fields["pktable"]),
                                          names(fields["pk_attrs"]), key_action(fields, "fk_del_action"),
                                          key_action(fields, "fk_upd_action"), names(fields["fk_del_set_cols"])});
  } else {
    fields.expect("contype", {"CONSTR_NULL", "CONSTR_CHECK", "CONSTR_EXCLUSION", "CONSTR_ATTR_DEFERRABLE",
                              "CONSTR_ATTR_NOT_DEFERRABLE", "CONSTR_ATTR_DEFERRED", "CONSTR_ATTR_IMMEDIATE"});
  }
}

void Definer::create_table(const Raw& fields) {
  Parts parts;
  for (const Raw& parent : fields["inhRelations"]) {
    parts.emplace_back(ddl::AddParent{relation(parent.as("RangeVar")), static_cast<bool>(fields["partbound"])});
  }
  for (const Raw& element : fields["tableElts"]) {
    if (element.kind() == "ColumnDef") {
      add_column(element.fields(), false, parts);
    } else if (element.kind() == "TableLikeClause") {
      const int options = element.fields()["options"].number();
      parts.emplace_back(ddl::Like{relation(element.fields()["relation"]), (options & like_defaults) != 0,
                                   (options & like_generated) != 0, (options & like_identity) != 0,
                                   (options & like_indexes) != 0});
    } else {
      add_constraint(element.as("Constraint"), {}, parts);
    }
  }
  reader_.add(ddl::CreateTable{.name = relation(fields["relation"]),
                               .parts = arena_.list(parts),
                               .if_exists = skip_if(fields["if_not_exists"].flag()),
                               .temporary = is_temporary(fields["relation"]),
                               .of_type = names(fields["ofTypename"]["names"]),
                               .partitioned = static_cast<bool>(fields["partspec"])});
}

void Definer::table_from_query(const Raw& into, const Query* query, bool if_not_exists) {
  reader_.add(ddl::CreateTable{.name = relation(into["rel"]),
                               .if_exists = skip_if(if_not_exists),
                               .temporary = is_temporary(into["rel"]),
                               .from_query = true,
                               .query = query,
                               .query_columns = names(into["colNames"])});
}

std::string_view Definer::query_text() const {
  Lexer lexer(written_);
  lexer.take_until({"as"});
  lexer.next();
  return written_.substr(lexer.peek().span.begin);
}

void Definer::create_table_as(const Raw& fields) {
  const Raw& into = fields["into"];
  const Query* query = readable_query(fields["query"]);
  write(fields);
  if (fields["objtype"].text() != "OBJECT_MATVIEW")
    return table_from_query(into, query, fields["if_not_exists"].flag());
  reader_.add(ddl::CreateView{.name = relation(into["rel"]),
                              .columns = names(into["colNames"]),
                              .query = query,
                              .if_exists = skip_if(fields["if_not_exists"].flag()),
                              .materialized = true,
                              .text = query_text()});
}

void Definer::create_view(const Raw& fields) {
  // Inside CREATE SCHEMA its names are looked up on a search path of that statement's own.
  reader_.add(ddl::CreateView{.name = relation(fields["view"]),
                              .columns = names(fields["aliases"]),
                              .query = home_ ? nullptr : readable_query(fields["query"]),
                              .if_exists = fields["replace"].flag() ? ddl::IfExists::Replace : ddl::IfExists::Fail,
                              .temporary = is_temporary(fields["view"]),
                              .as_caller = is_on(option(fields["options"], "security_invoker")),
                              .text = query_text()});
}

void Definer::create_index(const Raw& fields) {
  if (!fields["unique"].flag()) return;
  std::vector<Name> columns;
  for (const Raw& key : fields["indexParams"]) columns.push_back(name(key.as("IndexElem")["name"]));
  const ddl::AddKey key{.name = name(fields["idxname"]),
                        .columns = arena_.list(columns),
                        .partial = static_cast<bool>(fields["whereClause"]),
                        .is_index = true};
  reader_.add(ddl::AlterTable{relation(fields["relation"]), arena_.list<ddl::TablePart>({key})});
}

void Definer::alter_table(const Raw& fields) {
  if (fields["objtype"].text() == "OBJECT_INDEX") return;
  const Path table = relation(fields["relation"]);
  Parts parts;
  for (const Raw& command : fields["cmds"]) alter_command(command.as("AlterTableCmd"), table, parts);
  if (parts.empty()) return;
  reader_.add(
      ddl::AlterTable{table, arena_.list(parts), !fields["relation"]["inh"].flag(), fields["missing_ok"].flag()});
}

void Definer::alter_column(const Raw& command, ddl::ColumnProperty property, Parts& parts) {
  const std::string_view kind = command["subtype"].text();
  ddl::ColumnSpec spec =
      property == ddl::ColumnProperty::Type ? column(command["def"].as("ColumnDef")) : ddl::ColumnSpec{};
  spec.name.text = name(command["name"]).text;
  spec.not_null = kind == "AT_SetNotNull";
  spec.auto_increment = kind == "AT_AddIdentity";
  if (property == ddl::ColumnProperty::Default) spec.default_value = default_value(command["def"]);
  parts.emplace_back(ddl::AlterColumn{property, spec});
}

void Definer::alter_command(const Raw& command, Path table, Parts& parts) {
  const std::string_view kind = command["subtype"].text();
  const Raw& definition = command["def"];
  const auto alter_partition = [&](const ddl::TablePart& part) {
    reader_.add(ddl::AlterTable{relation(definition.as("PartitionCmd")["name"]), arena_.list({part})});
  };
  for (const auto& [spelling, property] : column_commands) {
    if (kind == spelling) return alter_column(command, property, parts);
  }
  if (kind == "AT_AddColumn") {
    add_column(definition.as("ColumnDef"), command["missing_ok"].flag(), parts);
  } else if (kind == "AT_DropColumn") {
    parts.emplace_back(ddl::DropColumn{name(command["name"]), cascades(command)});
  } else if (kind == "AT_AddConstraint") {
    add_constraint(definition.as("Constraint"), {}, parts);
  } else if (kind == "AT_DropConstraint") {
    parts.emplace_back(ddl::DropConstraint{.name = name(command["name"]), .cascade = cascades(command)});
  } else if (kind == "AT_AddInherit") {
    parts.emplace_back(ddl::AddParent{relation(definition.as("RangeVar"))});
  } else if (kind == "AT_DropInherit") {
    parts.emplace_back(ddl::DropParent{relation(definition.as("RangeVar"))});
  } else if (kind == "AT_AttachPartition") {
    alter_partition(ddl::AddParent{table, true});
  } else if (kind == "AT_DetachPartition" || kind == "AT_DetachPartitionFinalize") {
    alter_partition(ddl::DropParent{table});
  } else if (kind == "AT_SetRelOptions" || kind == "AT_ResetRelOptions") {
    if (const Raw& rights = option(definition.items(), "security_invoker")) {
      parts.emplace_back(ddl::SetRights{kind == "AT_SetRelOptions" && is_on(rights)});
    }
  } else if (std::ranges::count(commands_without_bearing, kind) == 0) {
    command.refuse_unknown(kind);
  }
}

}  // namespace guard::sql::postgres
