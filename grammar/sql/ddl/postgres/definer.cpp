#include "grammar/sql/ddl/postgres/definer.h"

#include "grammar/sql/postgres/lexer.h"
#include "src/base/text.h"

namespace guard::sql::postgres {
namespace {

// Absent unless it is a string constant, cast or not.
const Raw& constant_string(const Raw& node) {
  return (node.kind() == "TypeCast" ? node.fields()["arg"] : node)["A_Const"]["sval"];
}

}  // namespace

void Definer::statement(const Raw& node) {
  using Define = void (Definer::*)(const Raw&);
  static constexpr std::pair<std::string_view, Define> kinds[] = {
      {"AlterTableStmt", &Definer::alter_table},
      {"CreateStmt", &Definer::create_table},
      {"IndexStmt", &Definer::create_index},
      {"VariableSetStmt", &Definer::set_variable},
      {"TransactionStmt", &Definer::transaction},
      {"DropStmt", &Definer::drop},
      {"RenameStmt", &Definer::rename},
      {"ViewStmt", &Definer::create_view},
      {"CreateFunctionStmt", &Definer::create_function},
      {"CreateTrigStmt", &Definer::create_trigger},
      {"CreateSeqStmt", &Definer::create_sequence},
      {"DoStmt", &Definer::do_block},
      {"CreateEnumStmt", &Definer::create_enum},
      {"CreateRangeStmt", &Definer::create_range},
      {"CreateDomainStmt", &Definer::create_domain},
      {"CompositeTypeStmt", &Definer::create_composite},
      {"CreateSchemaStmt", &Definer::create_schema},
      {"CreateExtensionStmt", &Definer::create_extension},
      {"CreateTableAsStmt", &Definer::create_table_as},
      {"CreateForeignTableStmt", &Definer::create_foreign_table},
      {"CreateCastStmt", &Definer::create_cast},
      {"AlterObjectSchemaStmt", &Definer::set_schema},
      {"AlterFunctionStmt", &Definer::alter_function},
      {"DefineStmt", &Definer::define},
      {"CreateEventTrigStmt", &Definer::create_event_trigger},
      {"AlterDatabaseSetStmt", &Definer::set_for_database},
      {"AlterRoleSetStmt", &Definer::set_for_role},
      {"RuleStmt", &Definer::create_rule},
      {"CallStmt", &Definer::call},
      // A write comes here when it starts with WITH.
      {"InsertStmt", &Definer::write},
      {"UpdateStmt", &Definer::write},
      {"DeleteStmt", &Definer::write},
      {"MergeStmt", &Definer::write},
      {"AlterOwnerStmt", &Definer::nothing},
      {"AlterSeqStmt", &Definer::nothing},
      {"AlterEnumStmt", &Definer::nothing},
      {"AlterDomainStmt", &Definer::nothing},
      {"AlterTypeStmt", &Definer::nothing},
      {"AlterExtensionStmt", &Definer::nothing},
      {"AlterExtensionContentsStmt", &Definer::nothing},
      {"AlterObjectDependsStmt", &Definer::nothing},
      {"AlterTableMoveAllStmt", &Definer::nothing},
      {"ConstraintsSetStmt", &Definer::nothing},
      {"GrantStmt", &Definer::nothing},
  };
  if (node.kind() == "SelectStmt") return select(node);
  for (const auto& [kind, define] : kinds) {
    if (kind == node.kind()) return (this->*define)(node.fields());
  }
  refuse(FaultKind::Unsupported, {}, "its effect on the schema is not known");
}

const Query* Definer::readable_query(const Raw& node) {
  if (!is_query_kind(node.kind())) return nullptr;
  try {
    return lowering_.whole_query(node);
  } catch (const Refusal&) {
    return nullptr;
  }
}

const Query* Definer::select_of(const Expr* value) {
  return arena_.make(Query{value->span, Select{arena_.list({Output{value}})}});
}

const Query* Definer::readable_expression(const Raw& node) {
  try {
    return select_of(lowering_.whole_expr(node));
  } catch (const Refusal&) {
    return nullptr;
  }
}

List<Name> Definer::names(const Raw& strings) { return strings.size() == 0 ? Path() : lowering_.path(strings, {}); }

Path Definer::relation(const Raw& fields) {
  const Path path = lowering_.relation_name(fields);
  return path.size() == 1 && residents_.contains(path.front().text) ? arena_.list({home_, path.front()}) : path;
}

// The fields of the option with this name.
const Raw& Definer::option(const Raw& options, std::string_view key) {
  for (const Raw& node : options) {
    if (node.as("DefElem")["defname"].text() == key) return node.fields();
  }
  return Raw::none();
}

void Definer::select(const Raw& node) {
  const auto holds = [&](std::string_view kind) { return !node.find_all(kind).empty(); };
  if (node.fields()["withClause"] && (holds("InsertStmt") || holds("UpdateStmt") || holds("DeleteStmt"))) {
    write(node);
  } else {
    invoke_all(node);
  }
  const std::vector<const Raw*> into = node.find_all("intoClause");
  if (!into.empty()) table_from_query(*into.front(), readable_query(node), false);
}

void Definer::call(const Raw& fields) {
  invoke_all(fields);
  invoke(fields["funccall"]);
}

void Definer::invoke_all(const Raw& fields) {
  for (const Raw* call : fields.find_all("FuncCall")) invoke(*call);
}

void Definer::invoke(const Raw& call) {
  const Path function = names(call["funcname"]);
  if (function.back().text == "set_config") return set_config(call["args"]);
  std::vector<std::string_view> arguments;
  for (const Raw& argument : call["args"]) arguments.push_back(constant_string(argument)["sval"].text());
  reader_.add(ddl::Invoke{function, arena_.list(arguments)});
}

void Definer::set_config(const Raw& arguments) {
  if (!equal_ignoring_ascii_case(constant_string(arguments.at(0))["sval"].text(), "search_path")) return;
  const Raw& value = constant_string(arguments.at(1));
  if (!value) refuse(FaultKind::Unsupported, {}, "the search path is not a constant");
  std::vector<std::string_view> schemas;
  Lexer lexer(value["sval"].text());
  do {
    const std::string_view written = lexer.take_until({","});
    schemas.push_back(arena_.text(written.starts_with('"') ? Lexer(written).next().name() : ascii_lower(written)));
  } while (lexer.accept(","));
  reader_.add(ddl::SetSearchPath{arena_.list(schemas), arguments.at(2)["A_Const"]["boolval"]["boolval"].flag()});
}

// Nothing for a setting that leaves the path as it is.
std::optional<List<std::string_view>> Definer::search_path(const Raw& setting) {
  const std::string_view kind = setting["kind"].text();
  if (kind == "VAR_RESET_ALL") return List<std::string_view>();
  if (!equal_ignoring_ascii_case(setting["name"].text(), "search_path")) return std::nullopt;
  if (kind == "VAR_SET_CURRENT") refuse(FaultKind::Unsupported, {}, "the search path is not a constant");
  std::vector<std::string_view> schemas;
  for (const Raw& schema : setting["args"]) schemas.push_back(constant_string(schema)["sval"].text());
  return arena_.list(schemas);
}

void Definer::set_variable(const Raw& fields) {
  if (const auto schemas = search_path(fields)) reader_.add(ddl::SetSearchPath{*schemas, fields["is_local"].flag()});
}

void Definer::set_for_database(const Raw& fields) {
  if (const auto schemas = search_path(fields["setstmt"])) reader_.add(ddl::SetDefaultSearchPath{*schemas});
}

void Definer::set_for_role(const Raw& fields) {
  if (const auto schemas = search_path(fields["setstmt"])) reader_.add(ddl::SetDefaultSearchPath{*schemas, true});
}

void Definer::transaction(const Raw& fields) {
  if (fields["kind"].text() == "TRANS_STMT_ROLLBACK_TO") refuse(FaultKind::Unsupported, {}, "ROLLBACK TO a savepoint");
  reader_.add(fields.choose<ddl::Transaction>("kind", {{"TRANS_STMT_BEGIN", ddl::Transaction::Begin},
                                                       {"TRANS_STMT_START", ddl::Transaction::Begin},
                                                       {"TRANS_STMT_COMMIT", ddl::Transaction::Commit},
                                                       {"TRANS_STMT_ROLLBACK", ddl::Transaction::Rollback}}));
  if (fields["chain"].flag()) reader_.add(ddl::Transaction::Begin);
}

}  // namespace guard::sql::postgres
