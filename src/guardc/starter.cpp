#include "src/guardc/starter.h"

#include <fmt/core.h>

#include <array>
#include <cctype>
#include <set>
#include <unordered_map>

#include "grammar/kdl/quoting.h"
#include "src/base/text.h"
#include "src/compile/bare_names.h"
#include "src/manifest/sql_names.h"

namespace guard::cli {
namespace {

using catalog::Column;
using catalog::Relation;

// Found anywhere in a name, once its separators are gone.
constexpr auto secret_stems = std::to_array<std::string_view>(
    {"password",   "passwd",       "passphrase", "passcode",       "secret",     "token",
     "credential", "apikey",       "accesskey",  "privatekey",     "signingkey", "encryptionkey",
     "sessionkey", "recoverycode", "backupcode", "socialsecurity", "nationalid", "passportn",
     "cardnumber", "creditcard",   "pwhash",     "passhash"});
// Too short to look for inside other words: "businessname" holds "ssn".
constexpr auto secret_words =
    std::to_array<std::string_view>({"ssn", "pwd", "pass", "salt", "otp", "totp", "pin", "cvv", "cvc", "iban", "jwt"});

bool is_secret(std::string_view name) {
  std::string joined;
  std::string spaced = " ";
  char previous = ' ';
  for (const char c : name) {
    const bool letter = std::isalpha(static_cast<unsigned char>(c)) != 0;
    if (!letter || (c != ascii_lower(c) && previous == ascii_lower(previous))) spaced += ' ';
    if (letter) spaced += ascii_lower(c), joined += ascii_lower(c);
    previous = c;
  }
  spaced += ' ';
  const auto holds = [](const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos;
  };
  return std::ranges::any_of(secret_stems, [&](auto stem) { return holds(joined, stem); }) ||
         std::ranges::any_of(secret_words, [&](auto word) { return holds(spaced, fmt::format(" {} ", word)); });
}

// A dot would split the name. A wildcard in its place only denies more.
std::string policy_part(std::string name) {
  std::ranges::replace(name, '.', '*');
  return name;
}

std::string_view param_type(const Column& column) {
  switch (column.type.kind) {
    case TypeKind::Integer:
      return "integer";
    case TypeKind::Float:
      return "number";
    case TypeKind::Boolean:
      return "boolean";
    default:
      return "string";
  }
}

class Drafter {
 public:
  explicit Drafter(const catalog::Catalog& catalog) : catalog_(catalog) {}

  Starter draft(const std::vector<std::string>& schema_paths) {
    for (const Relation* table : catalog_.relations()) {
      if (table->kind == catalog::RelationKind::Sequence || table->shadow || table->is_partition) continue;
      if (deny_secrets(*table) && table->kind == catalog::RelationKind::Table) add_grants(*table);
    }
    std::string& head = starter_.head = "schema";
    for (const std::string& path : schema_paths) head += " " + kdl::quote(path);
    head += "\n\npolicy {\n    // A tool may write a table only once it has an entry here: table NAME write\n";
    head += "    default-access read\n";
    if (!denials_.empty())
      head += "\n    // Guessed from their names. Review them, and add what else must stay hidden.\n";
    for (const std::string& denial : denials_) head += fmt::format("    {}\n", denial);
    constexpr std::array<std::string_view, 4> drivers = {"pgx", "sqlite", "mysql", "mariadb"};
    head += fmt::format("}}\n\nwrap ward mcp app {{\n    database {} {{ value env \"DATABASE_URL\" }}\n",
                        drivers.at(static_cast<size_t>(catalog_.dialect())));
    starter_.secrets = denials_.size();
    return std::move(starter_);
  }

 private:
  // False if the whole table is denied.
  bool deny_secrets(const Relation& table) {
    for (const Column* column : table.columns) {
      if (!is_secret(column->name)) continue;
      denials_.insert("deny-column " + kdl::quote(policy_part(table.name) + "." + policy_part(column->name)));
    }
    if (!is_secret(table.name)) return true;
    denials_.insert(fmt::format("table {} none", kdl::quote(policy_part(table.name))));
    return false;
  }

  void add_grants(const Relation& table) {
    std::string columns;
    for (const Column* column : table.columns) {
      if (!column->hidden && !is_secret(column->name))
        columns += (columns.empty() ? "" : ", ") + sql_name(column->name);
    }
    if (columns.empty()) return;
    const bool elsewhere = !table.schema.empty() && table.schema != catalog_.default_schema();
    const std::string select = fmt::format("SELECT {} FROM {}{}", columns,
                                           elsewhere ? sql_name(table.schema) + "." : "", sql_name(table.name));
    const std::string resource = unused_name(elsewhere ? table.schema + "_" + table.name : table.name, resources_);

    std::string order, filter, key_params;
    std::set<std::string> param_names;
    for (const Column* column : visible_key(table)) {
      const std::string name = sql_name(column->name);
      order += (order.empty() ? " ORDER BY " : ", ") + name;
      filter +=
          fmt::format("{}{} = {}", filter.empty() ? " WHERE " : " AND ", name, placeholder(param_names.size() + 1));
      key_params += fmt::format("            param \"{}\" type=\"{}\" required=#true\n",
                                unused_name(column->name, param_names), param_type(*column));
    }
    add_grant("list", resource, "The first rows of " + table.name, select + order + " LIMIT " + placeholder(1),
              "            param \"limit\" type=\"integer\" minimum=1 maximum=100 default=20\n");
    if (!filter.empty()) add_grant("get", resource, "One row of " + table.name, select + filter, key_params);
  }

  void add_grant(std::string_view verb, std::string_view resource, std::string_view description,
                 std::string_view statement, std::string_view params) {
    starter_.grants.push_back(fmt::format(R"(
    can {} "{}" {{
        describe {}
        sql {{
            statement {}
{}        }}
    }}
)",
                                          verb, resource, kdl::quote(description), kdl::quote(statement), params));
  }

  static std::vector<const Column*> visible_key(const Relation& table) {
    const auto key = std::ranges::find(table.keys, true, &catalog::Key::primary);
    if (key == table.keys.end() || std::ranges::any_of(key->columns, is_secret, &Column::name)) return {};
    return key->columns;
  }

  // Within what a tool's name may hold.
  static std::string unused_name(std::string_view wanted, std::set<std::string>& used) {
    constexpr size_t longest = 100;
    std::string stem(wanted.substr(0, longest));
    std::ranges::replace_if(stem, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    std::string name = stem;
    for (int n = 2; !used.insert(name).second; ++n) name = fmt::format("{}_{}", stem, n);
    return name;
  }

  std::string placeholder(size_t number) const {
    return catalog_.dialect() == Dialect::Postgres ? fmt::format("${}", number) : "?";
  }

  const std::string& sql_name(const std::string& name) {
    const auto [spelling, is_new] = spellings_.try_emplace(name, name);
    const Dialect dialect = catalog_.dialect();
    if (is_new && !compile::may_stand_bare(dialect, name)) spelling->second = manifest::quoted_name(dialect, name);
    return spelling->second;
  }

  const catalog::Catalog& catalog_;
  Starter starter_;
  std::set<std::string> denials_;
  std::set<std::string> resources_;
  std::unordered_map<std::string, std::string> spellings_;
};

}  // namespace

Starter draft_starter(const catalog::Catalog& catalog, const std::vector<std::string>& schema_paths) {
  return Drafter(catalog).draft(schema_paths);
}

}  // namespace guard::cli
