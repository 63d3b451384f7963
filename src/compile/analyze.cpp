#include "src/compile/analyze.h"

#include <fmt/core.h>
#include <glob.h>
#include <unistd.h>

#include <iterator>
#include <map>
#include <mutex>
#include <tuple>

#include "checks/checks.h"
#include "src/base/parallel.h"
#include "src/catalog/load.h"
#include "src/compile/waivers.h"
#include "src/resolve/resolve.h"

namespace guard::compile {
namespace {

using Paths = std::vector<Located<std::string>>;

// Enough SQL to pay for starting a thread, and little enough for the cores to finish together.
size_t grants_per_batch(std::span<const SqlGrant> grants) {
  constexpr size_t batch_bytes = 8192;
  constexpr size_t least_bytes_a_grant = 64;
  size_t bytes = 1;
  for (const SqlGrant& grant : grants) bytes += grant.statement.text.size() + least_bytes_a_grant;
  return std::max<size_t>(grants.size() * batch_bytes / bytes, 1);
}

bool names_a_file(const std::string& path_or_glob) {
  if (::access(path_or_glob.c_str(), F_OK) == 0) return true;
  glob_t matches{};
  const bool found = ::glob(path_or_glob.c_str(), GLOB_NOSORT, nullptr, &matches) == 0;
  ::globfree(&matches);
  return found;
}

Diagnostic nothing_to_expose(const PolicySet& policies) {
  return {.rule = "missing-schema",
          .message = "`expose-schema` needs a schema to describe",
          .location = (*std::ranges::find_if(policies.policies(), &Policy::expose_schema))->location,
          .label = "in this policy",
          .help = "add a `schema` node, or pass `--schema`"};
}

// One list of paths, replayed in one dialect.
struct Schema {
  std::once_flag loading;
  std::shared_ptr<const catalog::Catalog> catalog;  // null if a path cannot be read
  bool broken = true;
  // Findings on the nth path of a guardfile's `schema` node. Each guardfile that states these paths gets its own.
  std::vector<std::pair<size_t, Diagnostic>> about_paths;
};

class CachingAnalyzer final : public Analyzer {
 public:
  CachingAnalyzer(Files& files, const Source* policy_file, const std::vector<std::string>& schema_paths)
      : files_(files) {
    if (policy_file != nullptr) {
      outside_ = guardfile::read_controls(*policy_file, shared_diagnostics_);
      shared_paths_.push_back(policy_file->path());
    }
    policy_broken_ = has_errors(shared_diagnostics_);
    for (const Policy& policy : outside_.policies) outside_policy_.add(policy);
    if (!schema_paths.empty()) outside_.schema_paths.clear();
    for (const std::string& path : schema_paths) outside_.schema_paths.push_back({path, {}});
  }

  Analysis analyze(const Source& source, guardfile::Found found, Keep keep, Files& bases) override {
    Analysis analysis;
    auto reading = guardfile::read(source, found, bases, analysis.diagnostics, outside_policy_);
    analysis.guardfile = std::move(reading.guardfile);
    analysis.is_guardfile = reading.is_guardfile;
    analysis.policy = std::move(reading.policy);
    const Guardfile& guardfile = analysis.guardfile;
    if (keep == Keep::Reaches) analysis.reaches.resize(guardfile.grants.size());

    const bool vouched = guardfile.database ? check_sql(analysis) : guardfile.grants.empty();
    apply_waivers(guardfile.waivers, source, analysis.diagnostics);
    put_in_order(analysis.diagnostics);
    analysis.refused = !vouched || policy_broken_ || has_errors(analysis.diagnostics);
    return analysis;
  }

  void prepare(Dialect dialect) override {
    if (!outside_.schema_paths.empty()) schema_at(dialect, outside_.schema_paths);
  }

  Decision decide(Dialect dialect, const Location& statement) override {
    const Schema* schema = outside_.schema_paths.empty() ? nullptr : &schema_at(dialect, outside_.schema_paths);
    if (policy_broken_ || (schema != nullptr && schema->broken)) return {.diagnostics = shared_diagnostics()};
    const EmbeddedText text{.text = statement.text(), .location = statement};
    Decision decision{resolve::reach_of(text.text, {.dialect = dialect,
                                                    .catalog = schema != nullptr ? schema->catalog.get() : nullptr,
                                                    .policy = &outside_policy_})};
    checks::check_statement({dialect, text, decision.reach, outside_policy_}, decision.diagnostics);
    put_in_order(decision.diagnostics);
    return decision;
  }

  Diagnostics shared_diagnostics() const override {
    const std::scoped_lock lock(mutex_);
    Diagnostics diagnostics = shared_diagnostics_;
    put_in_order(diagnostics);
    return diagnostics;
  }

  std::vector<std::string> shared_paths() const override {
    const std::scoped_lock lock(mutex_);
    return shared_paths_;
  }

 private:
  // False if the schema is broken.
  bool check_sql(Analysis& analysis) {
    const Controls& own = analysis.guardfile.controls;
    const Paths& paths = outside_.schema_paths.empty() ? own.schema_paths : outside_.schema_paths;
    if (paths.empty()) {
      if (analysis.policy.exposes_schema()) analysis.diagnostics.push_back(nothing_to_expose(analysis.policy));
      check_grants(analysis);
      return true;
    }
    const Schema& schema = schema_at(analysis.guardfile.database->dialect, paths);
    for (const auto& [path, finding] : schema.about_paths) {
      analysis.diagnostics.emplace_back(finding).location = paths[path].location;
    }
    // Checking without the schema would bury the one real fault under refusals of `*`.
    if (!schema.catalog) return false;
    analysis.catalog = schema.catalog;
    for (const Policy& policy : own.policies) checks::check_policy(policy, *schema.catalog, analysis.diagnostics);
    check_grants(analysis);
    return !schema.broken;
  }

  static void check_grants(Analysis& analysis) {
    const Dialect dialect = analysis.guardfile.database->dialect;
    const std::span<const SqlGrant> grants = analysis.guardfile.grants;
    const size_t batch_size = grants_per_batch(grants);
    std::vector<Diagnostics> batches(grants.size() / batch_size + 1);
    parallel_for(grants.size(), batch_size, [&](size_t i) {
      const SqlGrant& grant = grants[i];
      const Reach reach = reach_of(analysis, grant);
      checks::check_statement({dialect, grant.statement, reach, analysis.policy, &grant}, batches[i / batch_size]);
      // A copy leaves the spare capacity behind.
      if (!analysis.reaches.empty()) analysis.reaches[i] = reach;
    });
    size_t total = analysis.diagnostics.size();
    for (const Diagnostics& batch : batches) total += batch.size();
    analysis.diagnostics.reserve(total);
    for (Diagnostics& batch : batches) append(analysis.diagnostics, std::move(batch));
  }

  const Schema& schema_at(Dialect dialect, const Paths& paths) {
    std::string key(name_of(dialect));
    for (const auto& path : paths) key.append(1, '\0').append(path.value);
    std::unique_lock lock(mutex_);
    Schema& schema = schemas_[std::move(key)];
    lock.unlock();
    std::call_once(schema.loading, [&] { load(dialect, paths, schema); });
    return schema;
  }

  void load(Dialect dialect, const Paths& paths, Schema& schema) {
    Diagnostics findings;
    if (auto loaded = catalog::load(dialect, paths, files_, resolve::describe_query, findings)) {
      schema.catalog = std::move(*loaded);
      for (const Policy& policy : outside_.policies) checks::check_policy(policy, *schema.catalog, findings);
    } else {
      findings.push_back(
          {.rule = "missing-schema", .message = std::move(loaded.error().value), .location = loaded.error().location});
    }
    schema.broken = has_errors(findings);

    const std::scoped_lock lock(mutex_);
    for (const auto& path : paths) shared_paths_.push_back(path.value);
    for (Diagnostic& finding : findings) {
      const auto path = std::ranges::find(paths, finding.location, &Located<std::string>::location);
      if (path != paths.end() && outside_.schema_paths.empty()) {
        schema.about_paths.emplace_back(path - paths.begin(), std::move(finding));
      } else {
        shared_diagnostics_.push_back(std::move(finding));
      }
    }
  }

  Files& files_;
  Controls outside_;
  PolicySet outside_policy_;
  bool policy_broken_ = false;

  mutable std::mutex mutex_;
  std::map<std::string, Schema> schemas_;
  Diagnostics shared_diagnostics_;
  std::vector<std::string> shared_paths_;
};

auto sort_key(const Diagnostic& finding) {
  const Location& at = finding.location;
  return std::make_tuple(at ? std::string_view(at.source->path()) : std::string_view(), at.span.begin, at.span.end,
                         finding.severity, finding.rule, std::string_view(finding.message));
}

}  // namespace

tl::expected<std::unique_ptr<Analyzer>, std::string> Analyzer::create(Files& files, const Outside& outside) {
  const Source* policy_file = nullptr;
  if (!outside.policy_path.empty()) {
    const auto source = files.read(outside.policy_path);
    if (!source) return tl::unexpected(fmt::format("cannot read {}: {}", outside.policy_path, source.error()));
    policy_file = *source;
  }
  // A schema is loaded only once some guardfile says in which dialect, but a mistyped path should never go unnoticed.
  for (const std::string& path : outside.schema_paths) {
    if (!names_a_file(path)) return tl::unexpected(fmt::format("cannot read {}: No such file or directory", path));
  }
  return std::make_unique<CachingAnalyzer>(files, policy_file, outside.schema_paths);
}

Reach reach_of(const Analysis& analysis, const SqlGrant& grant) {
  return resolve::reach_of(grant.statement.text, {analysis.guardfile.database->dialect, analysis.catalog.get(),
                                                  &analysis.policy, grant.params});
}

void append(Diagnostics& diagnostics, Diagnostics more) {
  if (diagnostics.empty() && diagnostics.capacity() < more.size()) {
    diagnostics = std::move(more);
  } else {
    diagnostics.insert(diagnostics.end(), std::move_iterator(more.begin()), std::move_iterator(more.end()));
  }
}

void put_in_order(Diagnostics& diagnostics) {
  if (!std::ranges::is_sorted(diagnostics, {}, sort_key)) std::ranges::stable_sort(diagnostics, {}, sort_key);
  const auto repeats = std::ranges::unique(diagnostics, {}, sort_key);
  diagnostics.erase(repeats.begin(), repeats.end());
}

}  // namespace guard::compile
