#include "grammar/sql/ddl/postgres/definer.h"
#include "grammar/sql/postgres/lexer.h"
#include "src/base/text.h"

namespace guard::sql::postgres {
namespace {

// The bits of a trigger's events and timing.
constexpr int trigger_insert = 1 << 2;
constexpr int trigger_delete = 1 << 3;
constexpr int trigger_update = 1 << 4;
constexpr int trigger_instead = 1 << 6;

ddl::IfExists replace_if(const Raw& fields) {
  return fields["replace"].flag() ? ddl::IfExists::Replace : ddl::IfExists::Fail;
}

}  // namespace

// `table.column%TYPE` has no path.
TypeName Definer::parameter_type(const Raw& fields) {
  return !fields || fields["pct_type"].flag() ? TypeName{} : lowering_.type_name(fields);
}

List<ddl::Parameter> Definer::parameters(const Raw& list) {
  using Mode = ddl::ParameterMode;
  std::vector<ddl::Parameter> all;
  for (const Raw& node : list) {
    const Raw& fields = node.as("FunctionParameter");
    const auto mode = fields.choose<Mode>("mode", {{"FUNC_PARAM_DEFAULT", Mode::In},
                                                   {"FUNC_PARAM_IN", Mode::In},
                                                   {"FUNC_PARAM_OUT", Mode::Out},
                                                   {"FUNC_PARAM_TABLE", Mode::Out},
                                                   {"FUNC_PARAM_INOUT", Mode::InOut},
                                                   {"FUNC_PARAM_VARIADIC", Mode::Variadic}});
    all.push_back(
        {name(fields["name"]), parameter_type(fields["argType"]), mode, static_cast<bool>(fields["defexpr"])});
  }
  return arena_.list(all);
}

std::optional<List<TypeName>> Definer::argument_types(const Raw& signature) {
  if (signature["args_unspecified"].flag()) return std::nullopt;
  std::vector<TypeName> types;
  for (const Raw& type : signature["objargs"]) types.push_back(parameter_type(type.as("TypeName")));
  return arena_.list(types);
}

// Where it can, it points into the script, so that what the body does has a place there.
std::string_view Definer::body_text(const Raw& string) {
  const std::string_view body = string.string();
  for (Lexer lexer(written_); const Lexeme token = lexer.next();) {
    if (token.kind != TokenKind::String || token.text.size() < body.size()) continue;
    const std::string_view inside = token.text.substr((token.text.size() - body.size()) / 2, body.size());
    if (inside == body) return inside;
  }
  return body;
}

// Code that the statement holds as a tree, and not as a string.
ddl::Code Definer::parsed_code(const Raw& statements, const Raw& expression) {
  std::vector<const Query*> queries;
  if (expression) queries.push_back(readable_expression(expression));
  for (const Raw& node : statements) {
    const Raw& returned = node["ReturnStmt"]["returnval"];
    queries.push_back(returned ? readable_expression(returned) : readable_query(node));
  }
  const bool opaque = std::erase(queries, nullptr) > 0;
  return {.statements = arena_.list(queries), .opaque = opaque, .text = written_};
}

ddl::AlterFunction Definer::settings(const Raw& options) {
  ddl::AlterFunction settings;
  for (const Raw& node : options) {
    const Raw& value = node.as("DefElem")["arg"];
    const std::string_view key = node.fields()["defname"].text();
    if (key == "security") settings.as_caller = !value.as("Boolean")["boolval"].flag();
    if (key != "set") continue;
    if (const auto schemas = search_path(value.as("VariableSetStmt"))) settings.search_path = schemas;
  }
  return settings;
}

// A call that leaves out an argument runs its default, so that counts as a part of the body.
void Definer::add_defaults(const Raw& parameters, ddl::Code& code) {
  std::vector<const Query*> statements(code.statements.begin(), code.statements.end());
  for (const Raw& node : parameters) {
    if (const Raw& value = node.as("FunctionParameter")["defexpr"]) statements.push_back(readable_expression(value));
  }
  code.opaque = std::erase(statements, nullptr) > 0 || code.opaque;
  code.statements = arena_.list(statements);
}

void Definer::create_function(const Raw& fields) {
  const Raw& options = fields["options"];
  const ddl::AlterFunction stated = settings(options);
  ddl::CreateFunction function{.name = names(fields["funcname"]),
                               .parameters = parameters(fields["parameters"]),
                               .returns = parameter_type(fields["returnType"]),
                               .returns_set = fields["returnType"]["setof"].flag(),
                               .procedure = fields["is_procedure"].flag(),
                               .if_exists = replace_if(fields),
                               .as_caller = stated.as_caller.value_or(true),
                               .search_path = stated.search_path.value_or(List<std::string_view>())};
  if (const Raw& body = fields["sql_body"]) {
    function.sql_language = function.bound_at_creation = true;
    function.code = parsed_code(body["List"]["items"].at(0)["List"]["items"], body["ReturnStmt"]["returnval"]);
  } else {
    const Raw& body_option = option(options, "as");
    const Raw& language = option(options, "language");
    if (!body_option || !language) refuse(FaultKind::Syntax, {}, "the function lacks a body or a language");
    const std::string spoken = ascii_lower(language["arg"].string());
    function.sql_language = spoken == "sql";
    function.code = reader_.read_routine(spoken, body_text(body_option["arg"].items().at(0)));
  }
  add_defaults(fields["parameters"], function.code);
  reader_.add(function);
}

void Definer::alter_function(const Raw& fields) {
  ddl::AlterFunction change = settings(fields["actions"]);
  change.name = names(fields["func"]["objname"]);
  change.argument_types = argument_types(fields["func"]);
  if (change.as_caller || change.search_path) reader_.add(change);
}

// The grammar reads a function's name in a definition as a type's, unless it is a string.
Path Definer::named_function(const Raw& argument) {
  if (argument.kind() == "String") return arena_.list({name(argument.fields()["sval"])});
  return names(argument.as("TypeName")["names"]);
}

void Definer::create_aggregate(const Raw& fields) {
  const Raw& options = fields["definition"];
  const List<ddl::Parameter> inputs =
      fields["oldstyle"].flag()
          ? arena_.list({ddl::Parameter{{}, parameter_type(option(options, "basetype")["arg"]["TypeName"])}})
          : parameters(fields["args"].at(0)["List"]["items"]);
  std::vector<const Query*> calls;
  for (const Raw& node : options) {
    const std::string role = ascii_lower(node.as("DefElem")["defname"].text());
    if (!role.ends_with("func")) continue;
    const bool takes_inputs =
        role == "sfunc" || role == "msfunc" || role == "minvfunc" || option(options, role + "_extra");
    const size_t arity = takes_inputs ? 1 + inputs.size() : role == "combinefunc" || role == "deserialfunc" ? 2 : 1;
    const std::vector<const Expr*> nulls(arity, arena_.make(Expr{}));
    calls.push_back(select_of(arena_.make(Expr{{}, Call{named_function(node.fields()["arg"]), arena_.list(nulls)}})));
  }
  const Raw& state = option(options, "stype")["arg"]["TypeName"];
  reader_.add(ddl::CreateFunction{.name = names(fields["defnames"]),
                                  .parameters = inputs,
                                  .returns = option(options, "finalfunc") ? TypeName{} : parameter_type(state),
                                  .aggregate = true,
                                  .if_exists = replace_if(fields),
                                  .code = {.statements = arena_.list(calls), .opaque = calls.empty(), .text = written_},
                                  .sql_language = true,
                                  .bound_at_creation = true});
}

void Definer::create_operator(const Raw& fields) {
  const Raw& function = option(fields["definition"], "function");
  const Raw& named = function ? function : option(fields["definition"], "procedure");
  reader_.add(ddl::CreateOperator{names(fields["defnames"]).back().text, named_function(named["arg"])});
}

void Definer::create_trigger(const Raw& fields) {
  std::vector<Name> transition_tables;
  for (const Raw& node : fields["transitionRels"])
    transition_tables.push_back(name(node.as("TriggerTransition")["name"]));
  std::vector<std::string_view> arguments;
  for (const Raw& argument : fields["args"]) arguments.push_back(argument.string());
  const int events = fields["events"].number();
  reader_.add(ddl::CreateTrigger{.name = name(fields["trigname"]),
                                 .table = relation(fields["relation"]),
                                 .if_exists = replace_if(fields),
                                 .on_insert = (events & trigger_insert) != 0,
                                 .on_update = (events & trigger_update) != 0,
                                 .on_delete = (events & trigger_delete) != 0,
                                 .instead = (fields["timing"].number() & trigger_instead) != 0,
                                 .for_each_row = fields["row"].flag(),
                                 .update_columns = names(fields["columns"]),
                                 .transition_tables = arena_.list(transition_tables),
                                 .code = parsed_code(Raw::none(), fields["whenClause"]),
                                 .function = names(fields["funcname"]),
                                 .arguments = arena_.list(arguments)});
}

void Definer::create_event_trigger(const Raw& fields) {
  reader_.add(ddl::CreateEventTrigger{names(fields["funcname"])});
}

void Definer::create_rule(const Raw& fields) {
  fields.expect("event", {"CMD_SELECT", "CMD_INSERT", "CMD_UPDATE", "CMD_DELETE"});
  const std::string_view event = fields["event"].text();
  if (event == "CMD_SELECT") {
    // How pg_dump once broke a cycle among views: a table first, made a view afterwards.
    return reader_.add(ddl::CreateView{.name = relation(fields["relation"]),
                                       .query = readable_query(fields["actions"].at(0)),
                                       .if_exists = ddl::IfExists::Replace,
                                       .text = written_});
  }
  // Where a rule has a condition, the statement itself still runs on the other rows.
  reader_.add(ddl::CreateTrigger{.name = name(fields["rulename"]),
                                 .table = relation(fields["relation"]),
                                 .if_exists = replace_if(fields),
                                 .is_rule = true,
                                 .on_insert = event == "CMD_INSERT",
                                 .on_update = event == "CMD_UPDATE",
                                 .on_delete = event == "CMD_DELETE",
                                 .instead = fields["instead"].flag() && !fields["whereClause"],
                                 .code = parsed_code(fields["actions"], fields["whereClause"])});
}

void Definer::do_block(const Raw& fields) {
  const Raw& language = option(fields["args"], "language");
  reader_.run_block(language ? ascii_lower(language["arg"].string()) : "plpgsql",
                    body_text(option(fields["args"], "as")["arg"]));
}

}  // namespace guard::sql::postgres
