#include "checks/findings.h"
#include "checks/sql_rules.h"

namespace guard::checks {
namespace {

struct Wording {
  std::string_view subject;
  std::string_view help;
};

Wording wording(const ColumnUse& use) {
  switch (use.via) {
    case ColumnVia::Star:
      return {"`*`", "name the columns that the tool needs"};
    case ColumnVia::WholeRow:
      return {"the whole row", "name the columns that the tool needs"};
    case ColumnVia::AliasList:
      return {"the list of column aliases", "rename columns with AS in the select list"};
    case ColumnVia::Join:
      return {"the join", "join with ON, on columns that are not denied"};
    case ColumnVia::ImplicitInsertList:
      return {"an INSERT with no column list", "list the columns to insert"};
    case ColumnVia::Replace:
      return {"replacing the row", "use an upsert that sets only the columns that it means to"};
    case ColumnVia::QuotedString:
      return {"this text, as a name under ANSI_QUOTES,", "put a string in single quotes"};
    case ColumnVia::UnreadMigration:
      return {"a column from a schema statement that could not be read",
              "write that statement so that it can be read, or give `schema` a dump"};
    case ColumnVia::Name:
    case ColumnVia::TriggerRow:
      break;
  }
  return {"the statement", use.certain ? "leave the column out" : "put its table's name before it, or give `schema`"};
}

std::string_view deed(const ColumnUse& use, bool sure) {
  if (use.op == ColumnOp::Read) return sure ? "reads" : "may read";
  if (use.op == ColumnOp::Erase) return sure ? "erases" : "may erase";
  return sure ? "writes" : "may write";
}

const ColumnEntry* denial_of(const PolicySet& policy, const TableName& table, const ColumnUse& use) {
  // `*.ssn` does not say that this table has such a column, and erasing one shows nothing.
  if (use.column.empty() && use.op == ColumnOp::Erase) return policy.own_column_denial(table);
  const ColumnEntry* denial = policy.column_denial(table, use.column);
  if (denial != nullptr || !use.maybe_key) return denial;
  // Any column that the table is said to have could be its key, and so could the `id` that any table may have.
  denial = policy.own_column_denial(table);
  return denial != nullptr ? denial : policy.column_denial(table, "id");
}

void report_denial(const TableName& table, const ColumnUse& use, const ColumnEntry& denial, Findings& findings) {
  const bool unlisted = use.column.empty() || use.maybe_key;
  const bool sure = use.certain && !use.maybe_key && !(unlisted && denial.pattern.table == "*");
  const bool own = use.origin.route == direct;
  const Wording words = own ? wording(use) : Wording{"the statement", "leave out what depends on it"};
  const std::string name = fmt::format("{}.{}", table.name, unlisted ? denial.column : use.column);
  Diagnostic& finding = findings.add(use.origin, fmt::format("{} {} denied column `{}`{}", words.subject,
                                                             deed(use, sure), name, findings.through(use.origin)));
  finding.label =
      own && use.via == ColumnVia::Name ? "denied" : fmt::format("{} `{}`", sure ? "covers" : "could cover", name);
  finding.related.push_back({"the policy denies it here", denial.location});
  std::string help(words.help);
  if (unlisted && !sure && !help.ends_with("`schema`")) help += ", or give `schema`";
  finding.help = findings.with_way_out(use.origin, std::move(help));
}

void check_denied_column(const Subject& subject, Findings& findings) {
  if (subject.policy.empty()) return;
  for (const ColumnUse& use : subject.reach.columns) {
    const TableName& table = subject.reach.tables[use.table].table;
    const ColumnEntry* denial = denial_of(subject.policy, table, use);
    if (denial != nullptr && findings.judges(use.origin)) report_denial(table, use, *denial, findings);
  }
}

}  // namespace

constinit const Rule denied_column{
    .name = "denied-column",
    .summary = "The statement reads or writes a denied column",
    .why =
        "A filter, a sort or a join shows a column as surely as a result does, so every use counts: by name, "
        "through `*`, a whole row, an alias list, USING or NATURAL, a view or a generated column, and a REPLACE "
        "that would erase it.\n\n"
        "Without a schema, whatever could cover a denied column is refused. With an entry such as `*.ssn`, that "
        "is every `*` over a table.",
    .example = R"kdl(policy { deny-column "users.password_hash" }
// ...
statement "SELECT * FROM users")kdl",
    .fix =
        "Name the columns that the tool needs. Give `schema`, so that `*` and unqualified names are judged "
        "exactly.",
    .check = check_denied_column,
};

}  // namespace guard::checks
