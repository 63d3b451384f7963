#include "grammar/guardfile/wrap.h"

#include <algorithm>
#include <set>

#include "grammar/guardfile/scalars.h"
#include "grammar/guardfile/secrets.h"
#include "grammar/guardfile/shape.h"
#include "grammar/guardfile/value_sources.h"
#include "src/base/text.h"

namespace guard::guardfile {
namespace {

std::optional<Dialect> dialect_of_driver(std::string_view driver) {
  if (is_one_of(driver, {"pgx", "pgx/v5", "postgresql"})) return Dialect::Postgres;
  return driver == "sqlite3" ? Dialect::Sqlite : dialect_named(driver);
}

// By the grammar of Go's path.Match.
bool is_glob(std::string_view glob) {
  const auto take = [&](char c) { return glob.starts_with(c) && (glob.remove_prefix(1), true); };
  const auto take_character = [&] {
    take('\\');
    if (glob.empty()) return false;
    glob.remove_prefix(kdl::character_at(&glob.front()).size);
    return true;
  };
  const auto take_member = [&] { return !glob.starts_with('-') && !glob.starts_with(']') && take_character(); };
  while (!glob.empty()) {
    if (!take('[')) {
      if (!take_character()) return false;
      continue;
    }
    take('^');
    do {
      if (!take_member() || (take('-') && !take_member())) return false;
    } while (!take(']'));
  }
  return true;
}

class WrapReader {
 public:
  WrapReader(std::span<const Grant> grants, const UniqueNames& clients, Guardfile& guardfile, Reporter& report)
      : grants_(grants), clients_(clients), guardfile_(guardfile), report_(report), headers_("the header", report) {}

  void read(Node node) {
    const std::string_view name = node.name();
    if (name == "database") {
      read_database(node);
    } else if (name == "base-url") {
      check_base_url(node);
    } else if (name == "auth") {
      check_auth(node);
    } else if (name == "header") {
      check_header(node.argument(0));
    } else if (name == "restrict") {
      check_restrict(node);
    }
  }

  void check_complete() {
    const Location wrap = guardfile_.location;
    const auto first_of = [&](std::initializer_list<GrantKind> kinds) {
      const auto found = std::ranges::find_first_of(grants_, kinds, {}, &Grant::kind);
      return found == grants_.end() ? Location{} : found->node.head();
    };
    if (grants_.empty()) report_(rule::incomplete, wrap, "this `wrap` grants nothing").help("add a `can` or a `proxy`");
    if (const Location sql = first_of({GrantKind::Sql}); sql && !has_database_) {
      report_(rule::incomplete, wrap, "SQL grants need a `database` in this `wrap`")
          .related("a SQL grant", sql)
          .help(R"(add `database pgx { value env "DATABASE_URL" }`; a base's `database` is not inherited)");
    }
    // A grant with no `path` is more likely a misspelt SQL grant, and is reported already.
    if (std::ranges::none_of(grants_, [](const Grant& grant) {
          return grant.kind == GrantKind::Proxy || (grant.kind != GrantKind::Sql && grant.node.child("path"));
        })) {
      return;
    }
    if (!has_auth_) {
      report_(rule::incomplete, wrap, "grants that are not SQL need an `auth` in this `wrap`")
          .related("such a grant", first_of({GrantKind::Http, GrantKind::Graphql, GrantKind::Proxy}))
          .help("add `auth none` if there is no credential");
    }
    if (const Location http = first_of({GrantKind::Http, GrantKind::Graphql}); http && !has_base_url_) {
      report_(rule::failing_tool, wrap, "with no `base-url`, every HTTP call fails").related("an HTTP grant", http);
    }
  }

 private:
  using Inputs = std::set<std::pair<std::string_view, InputKind>>;

  void read_database(Node node) {
    const auto sources = read_sources(node.child("value"), clients_, report_);
    for (const auto& [provider, address] : sources) {
      if (provider == Provider::Oauth2) guardfile_.unenforced_guards.push_back({"oauth2", node.child("value").head()});
      if (provider == Provider::Literal && holds_password(address.text)) {
        report_(rule::literal_password, address.location,
                "this DSN holds a password, which the manifest would hold too")
            .help("take the DSN from `env` or `file`");
      }
    }
    const auto dialect = dialect_of_driver(first_text(node));
    if (dialect && !has_database_) guardfile_.database = {*dialect, chain_of(sources), node.head()};
    has_database_ = true;
  }

  void check_base_url(Node node) {
    has_base_url_ = true;
    read_sources(node.child("value"), clients_, report_);
    if (static_cast<bool>(node.argument(0)) == node.has_block() && !node.damaged()) {
      report_(rule::malformed_node, node.head(), "`base-url` takes either a URL or a block with a `value`");
    }
  }

  void check_auth(Node node) {
    has_auth_ = true;
    const std::string_view scheme = first_text(node);
    if (!is_one_of(scheme, {"none", "bearer", "header-token", "query-param"})) return;
    const auto belongs = [&](std::string_view child) {
      return child == "param" ? scheme == "query-param"
                              : scheme == "header-token" || (scheme == "bearer" && child == "value");
    };
    for (const NodeSpec& row : block_at(Place::Auth).nodes) {
      const Node child = node.child(row.name);
      if (child && !belongs(row.name)) {
        report_(rule::conflict, child.name_location(), "`auth {}` takes no `{}`", scheme, row.name);
      } else if (!child && belongs(row.name) && row.name != "prefix") {
        report_missing_child(node, row, report_);
      }
    }
    read_sources(node.child("value"), clients_, report_);
    UniqueNames params("the param", report_);
    for (const Node param : node.children("param")) {
      params.add(param.argument(0));
      read_sources(param.child("value"), clients_, report_);
    }
  }

  void check_header(const Value& name) {
    if (!name.is_string()) return;
    std::string lower = ascii_lower(name.text);
    if (lower == "authorization" || lower == "content-type") {
      report_(rule::invalid_value, name.location, "the header {} is set by {}", shown(name.text),
              lower == "authorization" ? "`auth`" : "the runtime");
    }
    headers_.add(std::move(lower), name.location);
  }

  // Of every grant. Only a file with a `restrict` pays for it.
  const Inputs& inputs() {
    if (inputs_) return *inputs_;
    inputs_.emplace();
    for (const Grant& grant : grants_) {
      for (const Input& input : grant.all_inputs()) inputs_->emplace(input.name, input.kind);
    }
    return *inputs_;
  }

  void check_restrict(Node node) {
    const std::vector<Value> arguments = node.arguments();
    for (size_t i = 2; i < arguments.size(); ++i) {
      if (!is_glob(text_of(arguments[i]))) {
        report_(rule::invalid_value, arguments[i].location, "this glob is malformed, so it never matches");
      }
    }
    const std::string_view name = first_text(node);
    if (name.empty()) return;
    const auto any_has = [&](std::initializer_list<InputKind> kinds) {
      return std::ranges::any_of(kinds, [&](InputKind kind) { return inputs().contains({name, kind}); });
    };
    using enum InputKind;
    const Location where = arguments.front().location;
    if (any_has({Path})) {
      if (any_has({Param})) {
        report_(rule::no_effect, where, "this limits the path placeholder {}, but not the SQL param of that name",
                shown(name));
      }
    } else if (any_has({Param, Query, Body, MappingRoot, Variable})) {
      report_(rule::ineffective_guard, where,
              "`restrict` limits only path placeholders, and {} is another kind of input", shown(name))
          .help("constrain a SQL param with `one-of`, or pin it with `value`");
    } else {
      report_(rule::no_effect, where, "no grant has an input named {}", shown(name));
    }
  }

  std::span<const Grant> grants_;
  const UniqueNames& clients_;
  Guardfile& guardfile_;
  Reporter& report_;
  UniqueNames headers_;
  std::optional<Inputs> inputs_;
  bool has_database_ = false;
  bool has_base_url_ = false;
  bool has_auth_ = false;
};

}  // namespace

void read_wrap(const Merged& merged, std::span<const Grant> grants, const UniqueNames& clients, Guardfile& guardfile,
               Reporter& report) {
  WrapReader reader(grants, clients, guardfile, report);
  for (const Node node : merged.settings) reader.read(node);
  if (merged.complete) reader.check_complete();
}

}  // namespace guard::guardfile
