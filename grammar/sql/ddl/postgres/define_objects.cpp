#include "grammar/sql/ddl/cast_symbol.h"
#include "grammar/sql/ddl/postgres/definer.h"

namespace guard::sql::postgres {
namespace {

using ddl::ObjectKind;

ObjectKind object_kind(const Raw& fields, std::string_view key) {
  return fields.choose<ObjectKind>(key, {{"OBJECT_TABLE", ObjectKind::Relation},
                                         {"OBJECT_FOREIGN_TABLE", ObjectKind::Relation},
                                         {"OBJECT_MATVIEW", ObjectKind::Relation},
                                         {"OBJECT_SEQUENCE", ObjectKind::Relation},
                                         {"OBJECT_VIEW", ObjectKind::View},
                                         {"OBJECT_INDEX", ObjectKind::Index},
                                         {"OBJECT_SCHEMA", ObjectKind::Schema},
                                         {"OBJECT_TYPE", ObjectKind::Type},
                                         {"OBJECT_DOMAIN", ObjectKind::Type},
                                         {"OBJECT_FUNCTION", ObjectKind::Function},
                                         {"OBJECT_AGGREGATE", ObjectKind::Function},
                                         {"OBJECT_ROUTINE", ObjectKind::Function},
                                         {"OBJECT_PROCEDURE", ObjectKind::Procedure},
                                         {"OBJECT_TRIGGER", ObjectKind::Trigger},
                                         {"OBJECT_RULE", ObjectKind::Rule},
                                         {"OBJECT_EXTENSION", ObjectKind::Extension}});
}

bool belongs_to_table(ObjectKind kind) { return kind == ObjectKind::Trigger || kind == ObjectKind::Rule; }

}  // namespace

void Definer::create_schema(const Raw& fields) {
  home_ = name(fields["schemaname"] ? fields["schemaname"] : fields["authrole"]["rolename"]);
  if (!home_) refuse(FaultKind::Unsupported, {}, "the schema is named after whoever runs the script");
  reader_.add(ddl::CreateSchema{home_});
  const Raw& elements = fields["schemaElts"];
  for (const Raw& element : elements) {
    residents_.insert(element["CreateStmt"]["relation"]["relname"].text());
    residents_.insert(element["ViewStmt"]["view"]["relname"].text());
    residents_.insert(element["CreateSeqStmt"]["sequence"]["relname"].text());
  }
  for (const Raw& element : elements) statement(element);
}

void Definer::create_sequence(const Raw& fields) { reader_.add(ddl::CreateSequence{relation(fields["sequence"])}); }

void Definer::create_extension(const Raw& fields) {
  reader_.add(ddl::CreateExtension{name(fields["extname"]),
                                   name(option(fields["options"], "schema")["arg"]["String"]["sval"])});
}

void Definer::create_enum(const Raw& fields) {
  reader_.add(ddl::CreateType{names(fields["typeName"]), ddl::TypeForm::Enum});
}

// The server gives it a constructor of the same name.
void Definer::create_range(const Raw& fields) {
  const Path range = names(fields["typeName"]);
  const ddl::Parameter bound{.type = parameter_type(option(fields["params"], "subtype")["arg"]["TypeName"])};
  const ddl::Parameter brackets{.type = {arena_.list({Name{"text"}})}, .has_default = true};
  reader_.add(ddl::CreateType{range});
  reader_.add(ddl::CreateFunction{.name = range,
                                  .parameters = arena_.list({bound, bound, brackets}),
                                  .returns = {range},
                                  .if_exists = ddl::IfExists::Replace,
                                  .sql_language = true});
}

void Definer::create_domain(const Raw& fields) {
  reader_.add(
      ddl::CreateType{names(fields["domainname"]), ddl::TypeForm::Domain, lowering_.type_name(fields["typeName"])});
}

void Definer::create_composite(const Raw& fields) {
  std::vector<ddl::ColumnSpec> columns;
  for (const Raw& node : fields["coldeflist"]) columns.push_back(column(node.as("ColumnDef")));
  reader_.add(ddl::CreateType{relation(fields["typevar"]), ddl::TypeForm::Composite, {}, arena_.list(columns)});
}

void Definer::create_cast(const Raw& fields) {
  if (!fields["func"]) return;
  const TypeName target = lowering_.type_name(fields["targettype"]);
  if (target.path.empty()) return;
  reader_.add(
      ddl::CreateOperator{arena_.text(ddl::cast_symbol(target.path.back().text)), names(fields["func"]["objname"])});
}

void Definer::define(const Raw& fields) {
  const std::string_view kind = fields["kind"].text();
  if (kind == "OBJECT_AGGREGATE") return create_aggregate(fields);
  if (kind == "OBJECT_OPERATOR") return create_operator(fields);
  fields.expect("kind", {"OBJECT_TYPE"});
  reader_.add(ddl::CreateType{names(fields["defnames"])});
}

ddl::Object Definer::object(ObjectKind kind, const Raw& node) {
  const Raw& fields = node.fields();
  if (node.kind() == "String") return {kind, arena_.list({name(fields["sval"])})};
  if (node.kind() == "TypeName") return {kind, names(fields["names"])};
  if (node.kind() == "ObjectWithArgs") return {kind, names(fields["objname"]), {}, argument_types(fields)};
  const Path path = lowering_.path(node.items(), {});
  if (belongs_to_table(kind)) return {kind, path.last(1), path.first(path.size() - 1)};
  return {kind, path};
}

void Definer::drop(const Raw& fields) {
  const ObjectKind kind = object_kind(fields, "removeType");
  for (const Raw& node : fields["objects"]) {
    reader_.add(ddl::Drop{object(kind, node), fields["behavior"].text() == "DROP_CASCADE"});
  }
}

void Definer::rename(const Raw& fields) {
  const std::string_view what = fields["renameType"].text();
  const Name from = name(fields["subname"]);
  const Name to = name(fields["newname"]);
  const Raw& table = fields["relation"];
  const auto alter = [&](const ddl::TablePart& part) {
    reader_.add(ddl::AlterTable{relation(table), arena_.list({part}), false, fields["missing_ok"].flag()});
  };
  if (what == "OBJECT_DOMCONSTRAINT") return;
  if (what == "OBJECT_COLUMN" || what == "OBJECT_ATTRIBUTE") return alter(ddl::RenameColumn{from, to});
  if (what == "OBJECT_TABCONSTRAINT") return alter(ddl::RenameConstraint{from, to});

  const ObjectKind kind = object_kind(fields, "renameType");
  if (from) return reader_.add(ddl::Rename{{kind, arena_.list({from}), table ? relation(table) : Path()}, {}, to});
  reader_.add(ddl::Rename{table ? ddl::Object{kind, relation(table)} : object(kind, fields["object"]), {}, to});
}

void Definer::set_schema(const Raw& fields) {
  const ObjectKind kind = object_kind(fields, "objectType");
  const Raw& table = fields["relation"];
  reader_.add(ddl::Rename{table ? ddl::Object{kind, relation(table)} : object(kind, fields["object"]),
                          name(fields["newschema"])});
}

}  // namespace guard::sql::postgres
