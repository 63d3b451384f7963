#include <fmt/core.h>

#include <array>
#include <stdexcept>

#include "src/base/text.h"
#include "src/compile/analyze.h"
#include "src/compile/freeze.h"
#include "src/lsp/framing.h"
#include "src/manifest/manifest.h"
#include "src/report/report.h"
#include "tests/fuzz/targets.h"

namespace guard::fuzz {
namespace {

const char* const policy_path = GUARD_TESTDATA "/fuzz/policy.kdl";

std::string schema_path(Dialect dialect) { return fmt::format("{}/cases/{}.sql", GUARD_TESTDATA, name_of(dialect)); }

struct Checker {
  explicit Checker(const compile::Outside& outside) : analyzer(compile::Analyzer::create(files, outside).value()) {}

  Files files;
  std::unique_ptr<compile::Analyzer> analyzer;
};

void render(const Diagnostics& diagnostics) {
  for (const Diagnostic& finding : diagnostics) {
    const Location& at = finding.location;
    if (at && (at.span.begin > at.span.end || at.span.end > at.source->text().size())) {
      throw std::logic_error("a span lies outside its file: " + finding.message);
    }
  }
  for (const report::Format format : {report::Format::Human, report::Format::Json}) {
    report::write(format, {diagnostics}, [](std::string_view) {});
  }
}

void freeze_if_accepted(const compile::Analysis& analysis) {
  if (analysis.refused || !compile::dropped_guards(analysis, compile::OtherGrants::LeaveOut).empty()) return;
  const auto loaded = guard::manifest::Verified::from_bytes(compile::freeze(analysis));
  if (!loaded) throw std::logic_error("a fresh manifest is " + loaded.error());
}

template <Dialect dialect>
void decide(std::string_view input) {
  static const Checker bare({policy_path, {}});
  static const Checker with_schema({policy_path, {schema_path(dialect)}});
  const Source source("input.sql", std::string(input));
  for (const Checker* checker : {&bare, &with_schema}) {
    const compile::Decision decision =
        checker->analyzer->decide(dialect, {&source, {0, static_cast<uint32_t>(input.size())}});
    if (!decision.reach.resolved && !has_errors(decision.diagnostics)) throw std::logic_error("allowed without a tree");
    render(decision.diagnostics);
  }
}

// Paths in the input would lead the fuzzer around the disk.
bool names_other_files(std::string_view input, std::initializer_list<std::string_view> words) {
  const std::string lower = ascii_lower(input);
  return std::ranges::any_of(words, [&](std::string_view word) { return lower.find(word) != std::string::npos; });
}

}  // namespace

void kdl(std::string_view input) {
  static const Checker checker({{}, {schema_path(Dialect::Postgres)}});
  if (names_other_files(input, {"inherit \"/", "inherit \"."})) return;
  Files files;
  const Source& source = files.overlay("input.mcp.kdl", std::string(input));
  const compile::Analysis analysis =
      checker.analyzer->analyze(source, guardfile::Found::Named, compile::Keep::Reaches, files);
  render(analysis.diagnostics);
  freeze_if_accepted(analysis);
}

void postgres(std::string_view input) { decide<Dialect::Postgres>(input); }

void sqlite(std::string_view input) { decide<Dialect::Sqlite>(input); }

void mysql(std::string_view input) {
  decide<Dialect::Mysql>(input);
  decide<Dialect::Mariadb>(input);
}

// The first byte picks the dialect. Every table of the schema is then read and written.
void ddl(std::string_view input) {
  if (input.empty() || names_other_files(input, {"\\i", "source ", ".read"})) return;
  const auto dialect = static_cast<Dialect>(static_cast<unsigned char>(input.front()) % dialect_names.size());
  Checker checker({policy_path, {schema_path(dialect)}});
  checker.files.overlay(schema_path(dialect), std::string(input.substr(1)));
  const auto analyze = [&](const std::string& grants) {
    const Source source("input.mcp.kdl",
                        fmt::format("wrap w {{ database {} {{ value env D }}\n{} }}", name_of(dialect), grants));
    compile::Analysis analysis =
        checker.analyzer->analyze(source, guardfile::Found::Named, compile::Keep::Reaches, checker.files);
    render(analysis.diagnostics);
    freeze_if_accepted(analysis);
    return analysis.catalog;
  };
  const auto catalog = analyze("can get one { sql { statement \"SELECT 1\" } }\n");
  render(checker.analyzer->shared_diagnostics());
  if (!catalog) return;
  constexpr size_t most_tables = 8;
  std::string grants;
  size_t count = 0;
  for (const catalog::Relation* table :
       std::span(catalog->relations()).first(std::min(catalog->relations().size(), most_tables))) {
    for (const char* sql : {"SELECT * FROM {0}", "INSERT INTO {0} SELECT * FROM {0}",
                            "UPDATE {0} SET {1} = {1} WHERE {1} IS NULL", "DELETE FROM {0} WHERE {1} IS NULL"}) {
      const std::string column = table->columns.empty() ? "id" : table->columns.front()->name;
      grants += fmt::format("can edit t{} {{ sql {{ statement #\"{}\"# }} }}\n", count++,
                            fmt::format(fmt::runtime(sql), table->name, column));
    }
  }
  analyze(grants);
}

// One message a line, to a server that has a guardfile open; then the same bytes as a raw stream.
void lsp(std::string_view input) {
  if (names_other_files(input, {"inherit"})) return;
  const auto server =
      guard::lsp::Server::create({policy_path, {schema_path(Dialect::Sqlite)}}, [](std::string_view) {});
  server->handle(R"({"id": 0, "method": "initialize"})");
  for (std::string_view rest = input; !rest.empty();) {
    const size_t end = std::min(rest.find('\n'), rest.size() - 1) + 1;
    server->handle(rest.substr(0, end));
    rest.remove_prefix(end);
  }
  server->publish();
  guard::lsp::Framing().feed(input, *server);
}

std::string compiled_tools() {
  Checker checker({});
  const Source& source = *checker.files.read(GUARD_TESTDATA "/fuzz/tools.kdl").value();
  const compile::Analysis analysis =
      checker.analyzer->analyze(source, guardfile::Found::Named, compile::Keep::Reaches, checker.files);
  if (analysis.refused) throw std::logic_error("tools.kdl is refused");
  return compile::freeze(analysis);
}

std::span<const Target> targets() {
  static constexpr auto all = std::to_array<Target>({{"kdl", kdl},
                                                     {"postgres", postgres},
                                                     {"sqlite", sqlite},
                                                     {"mysql", mysql},
                                                     {"ddl", ddl},
                                                     {"lsp", lsp},
                                                     {"manifest", manifest},
                                                     {"mcp", mcp}});
  return all;
}

}  // namespace guard::fuzz
