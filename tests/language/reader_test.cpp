#include "grammar/guardfile/reader.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <map>

#include "grammar/guardfile/jmespath.h"
#include "grammar/guardfile/nodes.h"
#include "grammar/guardfile/secrets.h"

namespace guard::guardfile {
namespace {

using namespace std::literals;
using Strings = std::vector<std::string>;

constexpr std::string_view list_orders = "can list orders { sql { statement \"SELECT 1\" } }\n";

std::string wrapped(std::string_view nodes) {
  return fmt::format("wrap shop {{\ndatabase pgx {{ value env DSN }}\n{}\n}}\n", nodes);
}

class Reader : public testing::Test {
 protected:
  const Guardfile& read_text(std::string text, Found found = Found::Named, const std::string& path = "app/main.kdl") {
    diagnostics.clear();
    PolicySet policies;
    for (const Policy& policy : outside.policies) policies.add(policy);
    reading = read(files.overlay(path, std::move(text)), found, files, diagnostics, policies);
    return reading.guardfile;
  }

  Strings rules() const {
    Strings names;
    for (const Diagnostic& found : diagnostics) names.emplace_back(found.rule);
    return names;
  }

  // The text with the fix of its only finding applied.
  std::string fixed(std::string text, bool safe) {
    read_text(text);
    if (diagnostics.size() != 1 || !diagnostics[0].fix) return "no single fix";
    EXPECT_EQ(diagnostics[0].fix->safe, safe) << text;
    const auto& edits = diagnostics[0].fix->edits;
    for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit)
      text.replace(edit->location.span.begin, edit->location.span.size(), edit->replacement);
    return text;
  }

  Files files;
  Controls outside;
  Diagnostics diagnostics;
  Reading reading;
};

TEST_F(Reader, ReadsAGrantWithItsParams) {
  const Guardfile& file = read_text("reject-empty-argument LIST_orders field=day\n" + wrapped(R"(can LIST orders {
    describe "Open\torders"
    sql {
      statement " SELECT 1 "
      param tenant type=string { value { env TENANT; literal none } }
      param states type=array items=string max-items=5 required=true { one-of new paid }
      param limit type=integer minimum=1 maximum=0x64 default=20
      param day type=string format=date max-length=10
      max-rows "100"; max-writes 3
    }
  })"));
  EXPECT_EQ(rules(), Strings{"not-portable"});
  EXPECT_EQ(file.name, "shop");
  EXPECT_EQ(file.database->dsn, (ValueChain{{Provider::Env, "DSN"}}));
  const SqlGrant& grant = file.grants.at(0);
  EXPECT_EQ(grant.tool, "LIST_orders");
  EXPECT_TRUE(grant.reading_verb);
  EXPECT_EQ(grant.description, "Open\torders");
  EXPECT_EQ(grant.statement.text, "SELECT 1");
  EXPECT_EQ(grant.max_rows->value, 100U);
  EXPECT_EQ(grant.max_writes->value, 3U);
  ASSERT_EQ(grant.params.size(), 4U);
  EXPECT_EQ(grant.params[0].details().pinned, (ValueChain{{Provider::Env, "TENANT"}, {Provider::Literal, "none"}}));
  EXPECT_TRUE(grant.params[1].list && grant.params[1].required);
  EXPECT_EQ(grant.params[1].details().one_of, (std::vector<Scalar>{"new", "paid"}));
  EXPECT_EQ(grant.params[1].details().max_items, 5U);
  EXPECT_EQ(grant.params[2].details().maximum, Number{int64_t{100}});
  EXPECT_EQ(grant.params[2].details().default_value, Scalar{int64_t{20}});
  EXPECT_EQ(grant.params[3].details().format, ParamFormat::Date);
  EXPECT_TRUE(grant.params[3].details().reject_empty);
}

TEST_F(Reader, ReadsAPolicyFile) {
  const Controls controls = read_controls(files.overlay("ci/policy.kdl", R"(schema "../db"
    policy {
      default-access none; table Public.Orders write; deny-column "*.SSN" "\"a.b\".c"
      scope orders.tenant_id param=Tenant; allow-function "ST_*" util.f; allow-trigger audit
      max-rows 10; max-writes "2"; max-bytes 99; statement-timeout "1m1.5s"; idempotency-window "1us"
      max-concurrent 8; pool max=4 idle-timeout="30s"; redact card phone; expose-schema
    })"),
                                          diagnostics);
  EXPECT_EQ(rules(), Strings{});
  EXPECT_EQ(controls.schema_paths.at(0).value, "db");
  const Policy& policy = controls.policies.at(0);
  EXPECT_EQ(policy.default_access->value, Access::None);
  EXPECT_EQ(policy.tables.at(0).pattern.schema + "/" + policy.tables.at(0).pattern.table, "public/orders");
  EXPECT_EQ(policy.tables.at(0).access, Access::Write);
  EXPECT_EQ(policy.denied_columns.at(0).column, "ssn");
  EXPECT_EQ(policy.denied_columns.at(1).pattern.table, "a.b");
  EXPECT_EQ(policy.scopes.at(0).param, "Tenant");
  EXPECT_EQ(policy.allowed_functions.at(0).value + " " + policy.allowed_functions.at(1).value, "st_* util.f");
  EXPECT_EQ(policy.allowed_triggers.at(0).value, "audit");
  const PolicyLimits& limits = policy.limits;
  EXPECT_EQ(std::tuple(limits.max_rows->value, limits.max_writes->value, limits.max_bytes->value,
                       limits.max_concurrent->value, limits.pool_max->value),
            std::tuple(10U, 2U, 99U, 8U, 4U));
  EXPECT_EQ(limits.statement_timeout->value, 61500ms);
  EXPECT_EQ(limits.idempotency_window->value, 1ms);
  EXPECT_EQ(limits.pool_idle_timeout->value, 30s);
  EXPECT_EQ(policy.redactions, (std::vector{Redaction::Card, Redaction::Phone}));
  EXPECT_TRUE(policy.expose_schema);

  for (const char* text : {"", "table orders none", "wrap x {}"}) {
    diagnostics.clear();
    read_controls(files.overlay("policy.kdl", text), diagnostics);
    EXPECT_TRUE(has_errors(diagnostics)) << text;
  }
}

TEST_F(Reader, LeavesFreeTheNamesThatAnOutsidePolicyAdds) {
  outside = read_controls(files.overlay("p.kdl", R"(policy { expose-schema; idempotency-window "1m" })"), diagnostics);
  read_text("withhold drop_x { reason No; alternative describe_table }\n" +
            wrapped("can list tables { sql { statement x } }\ncan add x { sql { statement x; param idempotency_key "
                    "type=string } }"));
  EXPECT_EQ(rules(), (Strings{"duplicate-tool", "conflicting-settings"}));
}

TEST_F(Reader, ListsTheGuardsThatTheRuntimeDoesNotEnforce) {
  const Guardfile& file =
      read_text(R"(confirm list_a; cache list_b ttl="1m"; confirm get_page; instructions { text Hello }
    rate-limit "2/1s" { store redis env URL }; forward-header x-id required=#true; withhold drop_a { reason No; alternative list_a }
  )" + wrapped(R"(auth none; base-url x; can get page { path "/"; fail-when x }
    can list a { sql { statement x }; fail-when truncated }; can list b { sql { statement x }; returns rows })"));
  EXPECT_EQ(rules(), Strings{});
  Strings guards;
  for (const auto& guard : file.unenforced_guards) guards.push_back(guard.value);
  EXPECT_EQ(guards, (Strings{"confirm", "cache", "store", "forward-header", "fail-when", "returns"}));
  EXPECT_EQ(file.other_tools.at(0).value, "get_page");
  EXPECT_EQ(file.instructions, "Hello");
  EXPECT_EQ(file.rate_limit->window, 1s);
  EXPECT_EQ(file.withheld.at(0).alternative, "list_a");
  EXPECT_TRUE(file.grants.at(1).cache);
}

TEST_F(Reader, MergesBases) {
  files.overlay("lib/one.kdl", R"(schema db; policy { max-rows 5 }; rate-limit "1/1s"; confirm list_gone
    wrap x { database nonsense; can list a { sql { statement one } }; can list b { sql { statement one } } })");
  files.overlay("lib/two.kdl", R"(schema db; rate-limit "2/1s"
    wrap x { can list b { sql { statement two } }; can list c { sql { statement two; param p type=string required=true } } })");
  const Guardfile& file =
      read_text("policy {}\n" +
                wrapped(R"(inherit "../lib/one.kdl"; inherit "../lib/two.kdl"; can list a { sql { statement own } })"));
  EXPECT_EQ(rules(), (Strings{"no-effect", "not-portable"}));
  std::map<std::string, std::string_view> statements;
  for (const SqlGrant& grant : file.grants) statements[grant.tool] = grant.statement.text;
  EXPECT_EQ(statements, (decltype(statements){{"list_a", "own"}, {"list_b", "one"}, {"list_c", "two"}}));
  EXPECT_EQ(file.rate_limit->count, 2U);
  EXPECT_EQ(file.controls.policies.size(), 2U);
  ASSERT_EQ(file.controls.schema_paths.size(), 1U);
  EXPECT_EQ(file.controls.schema_paths[0].value, "lib/db");
  EXPECT_EQ(file.bases.size(), 2U);
}

TEST_F(Reader, RefusesABadInherit) {
  for (int i = 1; i < 17; ++i)
    files.overlay(fmt::format("app/b{}.kdl", i), fmt::format("wrap x {{ inherit b{}.kdl }}", i + 1));
  files.overlay("app/b17.kdl", fmt::format("wrap x {{ {} }}", list_orders));
  files.overlay("app/loop.kdl", "wrap x { inherit main.kdl }");
  files.overlay("app/bare.kdl", "confirm x");
  read_text(wrapped("inherit b2.kdl"));
  EXPECT_EQ(rules(), Strings{});
  for (const char* nodes : {"inherit b1.kdl", "inherit loop.kdl", "inherit bare.kdl", "inherit none.kdl",
                            "inherit b16.kdl; inherit \"./b17.kdl\""}) {
    read_text(wrapped(nodes));
    EXPECT_EQ(rules(), Strings{"invalid-inherit"}) << nodes;
  }
  read_text(wrapped("inherit \"app/b17.kdl\""), Found::Named, std::string(standard_input_path));
  EXPECT_EQ(rules(), Strings{"invalid-inherit"});
}

TEST_F(Reader, NamesAnotherFamilyOnce) {
  files.overlay("app/spec.kdl", "wrap x { spec api.json }");
  for (const auto& [text, family] : std::initializer_list<std::pair<const char*, const char*>>{
           {"mcp-upstream docs { can search }", "upstream proxy"},
           {"wrap mcp upstream docs { url x }", "upstream proxy"},
           {"wrap ward mcp aws ssm { region x; can get parameter }", "SSM"},
           {"wrap ward mcp aws s3 { bucket x }", "S3"},
           {"wrap git { exec git; never run push }", "exec"},
           {"wrap x { mcp stdio { command x } }", "MCP dialect"},
           {"wrap x { inherit spec.kdl; never get x }", "spec-driven"}}) {
    for (const Found found : {Found::Named, Found::Walked}) {
      read_text(text, found);
      ASSERT_EQ(rules(), Strings{"unsupported-family"}) << text;
      EXPECT_NE(diagnostics[0].message.find(family), std::string::npos) << text;
      EXPECT_EQ(has_errors(diagnostics), found == Found::Named);
      EXPECT_FALSE(reading.is_guardfile);
    }
  }
}

TEST_F(Reader, AWalkPassesOverOtherKdlButNotOverABrokenGuardfile) {
  for (const char* text : {"policy { max-rows 1 }", "theme \"dark\" bold=true"}) {
    read_text(text, Found::Walked);
    EXPECT_EQ(rules(), Strings{});
    read_text(text, Found::Named);
    EXPECT_TRUE(has_errors(diagnostics));
    read_text(text, Found::Walked, "x.mcp.kdl");
    EXPECT_TRUE(has_errors(diagnostics));
  }
  for (const std::string& text :
       {"warp x { can get x }"s, "/* " + wrapped(list_orders), wrapped(fmt::format("allow x\n{}", list_orders))}) {
    read_text(text, Found::Walked);
    EXPECT_TRUE(has_errors(diagnostics)) << text;
  }
}

TEST_F(Reader, OffersFixes) {
  const auto in_sql = [](std::string_view nodes) {
    return wrapped(fmt::format("can list x {{ sql {{ statement x; {} }} }}", nodes));
  };
  EXPECT_EQ(fixed(in_sql("max-rows 0x10"), true), in_sql("max-rows \"16\""));
  EXPECT_EQ(fixed(in_sql("param (id)p type=string"), true), in_sql("param p type=string"));
  EXPECT_EQ(fixed(in_sql("param p type=string required = true"), true), in_sql("param p type=string required = #true"));
  EXPECT_EQ(fixed(in_sql("max-row \"1\""), false), in_sql("max-rows \"1\""));
  EXPECT_EQ(fixed(in_sql("param p tpye=string"), false), in_sql("param p type=string"));
  EXPECT_EQ(fixed(in_sql("param p type=\"String\""), false), in_sql("param p type=\"string\""));
  EXPECT_EQ(fixed("confirm list-x\n" + in_sql(""), false), "confirm list_x\n" + in_sql(""));
}

TEST_F(Reader, RewritesVersionOne) {
  const auto with = [](std::string_view nodes) {
    return fmt::format(R"(wrap "x" {{ database "pgx" {{ value "env" "D"; }}; can "get" "x" {{ sql {{ {}; }}; }}; }})",
                       nodes);
  };
  EXPECT_EQ(fixed(with(R"(statement r"a\b"; param "p" type="boolean" default=true)"), true),
            with(R"(statement "a\\b"; param "p" type="boolean" default=#true)"));
  EXPECT_EQ(fixed(with("statement \"a\n  b\""), true), with("statement #\"\"\"\na\n  b\n\"\"\"#"));
  EXPECT_EQ(fixed(with("statement \"a\n \nb\""), true), with(R"(statement "a\n \nb")"));
  EXPECT_EQ(fixed(with(R"(statement r"a" /-r"b")"), true), "no single fix");
}

TEST_F(Reader, AWaiverCoversOneNode) {
  const Guardfile& file = read_text(wrapped(R"(// guardc-allow a, b: first
    // more words
    can list x { sql { statement x } }
    can list y { sql {
      statement """
        y
        """ // guardc-allow c: second
      max-rows "1" /* guardc-allow d: third */
      // guardc-allow e: before nothing
    } }
    // guardc-allow f
    can list z { sql { statement z } })"));
  EXPECT_EQ(rules(), Strings{"invalid-waiver"});
  std::map<std::string, std::string_view> covered;
  for (const Waiver& waiver : file.waivers)
    covered[waiver.rule + ": " + waiver.reason] = waiver.covers.text().substr(0, 10);
  EXPECT_EQ(covered, (decltype(covered){{"a: first", "can list x"},
                                        {"b: first", "can list x"},
                                        {"c: second", "statement "},
                                        {"d: third", "max-rows \""},
                                        {"e: before nothing", ""}}));
}

TEST_F(Reader, KeepsTheOrderOfALargeFile) {
  std::string grants;
  for (int i = 0; i < 2000; ++i) grants += fmt::format("can get t{} {{ sql {{ statement x; max-rows 1 }} }}\n", i);
  const Guardfile& file = read_text(wrapped(grants));
  EXPECT_EQ(file.grants.at(1999).tool, "get_t1999");
  EXPECT_EQ(diagnostics.size(), 2000U);
  EXPECT_TRUE(
      std::ranges::is_sorted(diagnostics, {}, [](const Diagnostic& found) { return found.location.span.begin; }));
}

TEST_F(Reader, RefusesTooManyGrantsWithOneFinding) {
  std::string grants;
  for (int i = 0; i <= 500000; ++i) grants += "can;";
  read_text(wrapped(grants));
  EXPECT_EQ(rules(), Strings{"malformed-node"});
}

TEST_F(Reader, NeverShowsAPassword) {
  for (const char* nodes :
       {R"(database pgx { value literal "postgres://u:hunter2@h/d" })",
        R"(database pgx { value { literal #"password=hunter2"# } })",
        R"(database pgx { value litreal "postgres://u:hunter2@h/d" })", R"(database "postgres://u:hunter2@h/d")",
        R"(database pgx { value "postgres://u:hunter2@h" x } // value literal "hunter2")",
        "database pgx { value literal \"u:hunter2@/d }", "database pgx { value literal postgres://u:hunter2@h/d }"}) {
    const Guardfile& file = read_text(fmt::format("wrap x {{\n{}\n{}}}", nodes, list_orders));
    EXPECT_FALSE(diagnostics.empty()) << nodes;
    for (const Diagnostic& found : diagnostics)
      EXPECT_EQ((found.message + found.help).find("hunter2"), std::string::npos) << nodes;
    std::string excerpt(file.location.source->text());
    for (const Span secret : secret_spans(*file.location.source))
      excerpt.replace(secret.begin, secret.size(), secret.size(), '*');
    EXPECT_EQ(excerpt.find("hunter2"), std::string::npos) << excerpt;
  }
}

TEST(Secrets, TellsDsnsWithAPassword) {
  for (const char* dsn : {"postgres://u:p@h/d", "postgresql://h/d?password=p", "host=h password = 'a b'",
                          "u:p@tcp(h:3306)/d", "u:p/q@/d", "mysql://u:p@h"}) {
    EXPECT_TRUE(holds_password(dsn)) << dsn;
  }
  for (const char* dsn : {"postgres://u@h:5432/d", "postgres://u:@h/d", "host=h password=''", "u@tcp(h:3306)/d",
                          "file:a@b/c.db", ":memory:", "/srv/a:b@c.db"}) {
    EXPECT_FALSE(holds_password(dsn)) << dsn;
  }
}

TEST(Jmespath, TellsValidExpressions) {
  for (const char* text :
       {"a.b[0].\"c d\"", "length(rows[?id == $id]) > `0` && !truncated", "a[*].{x: b, y: [c, 'd']} | [-1]",
        "sort_by(@, &a)[::2][]", "let $n = a * `2` in $.b // $n", "*.a", "[*]", "`{\"a\": [1]}`"}) {
    EXPECT_FALSE(read_jmespath(text).fault) << text;
    EXPECT_TRUE(read_jmespath(text).unknown_functions.empty()) << text;
  }
  for (const std::string& text : Strings{"a ==", "a = b", "a > 0", "a[", "a.", "f(a,)", "'open", "`nope`", "{a}", "a b",
                                         std::string(100000, '(')}) {
    EXPECT_TRUE(read_jmespath(text).fault) << text.substr(0, 20);
  }
}

TEST(Table, IsInOrderAndDocumented) {
  for (const BlockSpec& block : all_blocks()) {
    EXPECT_EQ(&block_at(block.place), &block) << block.title;
    for (const NodeSpec& node : block.nodes) {
      EXPECT_EQ(find_node(block.place, node.name), &node) << node.name;
      EXPECT_TRUE(node.doc.ends_with('.')) << node.name;
      for (const ValueSpec& property : node.properties) EXPECT_TRUE(property.doc.ends_with('.')) << property.name;
    }
  }
  EXPECT_EQ(synopsis(*find_node(Place::Policy, "table")), "table NAME read|write|none");
}

}  // namespace
}  // namespace guard::guardfile
