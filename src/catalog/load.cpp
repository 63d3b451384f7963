#include "src/catalog/load.h"

#include <fmt/core.h>

#include "src/base/ordered_batches.h"
#include "src/catalog/layout.h"
#include "src/catalog/replay.h"
#include "src/catalog/run_order.h"

namespace guard::catalog {
namespace {

struct Planned {
  ScriptPath file;
  size_t origin = 0;  // which path listed it
};

// Flyway runs the migrations of all its locations as one series.
void interleave_flyway_locations(std::vector<Planned>& plan) {
  std::unordered_map<std::string, Planned> by_path;
  std::vector<std::string> paths;
  for (const Planned& planned : plan) {
    if (planned.file.kind == ScriptKind::SqlOrDatabase || !is_flyway_migration(planned.file.path)) return;
    by_path.emplace(planned.file.path, planned);
    paths.push_back(planned.file.path);
  }
  plan.clear();
  for (const std::string& path : in_run_order(std::move(paths))) plan.push_back(by_path.at(path));
}

// Parses on all cores, while one of them replays what is ready.
void replay_all(std::span<tl::expected<Script, std::string>> scripts, Replay& replay) {
  struct Task {
    Script* script = nullptr;
    const Portion* portion = nullptr;  // null at the script's start
  };
  std::vector<Task> tasks;
  for (auto& script : scripts) {
    tasks.push_back({&*script});
    for (const Portion& portion : script->portions) tasks.push_back({&*script, &portion});
  }
  constexpr size_t tasks_per_batch = 16;
  const auto parse = [](std::span<const Task> batch) {
    std::vector<std::pair<Task, Passage>> parsed;
    for (const Task task : batch) parsed.emplace_back(task, task.portion != nullptr ? task.portion->read() : Passage());
    return parsed;
  };
  for_batches_in_order(tasks, tasks_per_batch, parse, [&](auto& parsed) {
    for (auto& [task, passage] : parsed) {
      if (task.portion == nullptr) replay.start(*task.script);
      replay.run(std::move(passage));
    }
  });
  replay.finish();
}

}  // namespace

tl::expected<std::shared_ptr<const Catalog>, Located<std::string>> load(Dialect dialect,
                                                                        std::span<const Located<std::string>> paths,
                                                                        Files& files, const DescribeQuery& describe,
                                                                        Diagnostics& diagnostics) {
  const auto failure = [&](size_t origin, std::string_view path, std::string_view reason) {
    return tl::unexpected(
        Located<std::string>{fmt::format("cannot read the schema {}: {}", path, reason), paths[origin].location});
  };
  std::vector<Planned> plan;
  for (size_t origin = 0; origin < paths.size(); ++origin) {
    auto listed = list_scripts(paths[origin].value);
    if (!listed) return failure(origin, paths[origin].value, listed.error());
    if (listed->empty()) return failure(origin, paths[origin].value, "it holds no SQL files");
    for (ScriptPath& file : *listed) plan.push_back({std::move(file), origin});
  }
  if (paths.size() > 1) interleave_flyway_locations(plan);

  std::vector<tl::expected<Script, std::string>> scripts(plan.size());
  constexpr size_t files_per_batch = 32;
  parallel_for(plan.size(), files_per_batch,
               [&](size_t i) { scripts[i] = open_script(dialect, plan[i].file.path, plan[i].file.kind, files); });
  for (size_t i = 0; i < plan.size(); ++i) {
    if (!scripts[i]) return failure(plan[i].origin, plan[i].file.path, scripts[i].error());
  }

  auto store = std::make_shared<Store>(dialect);
  Replay replay(*store, files, describe, diagnostics);
  for (const auto& script : scripts) store->allow_for(*script->source);
  try {
    replay_all(scripts, replay);
  } catch (const Effort::Exhausted&) {
    return failure(0, paths[0].value,
                   "it passes the limit on the work of a replay, since too many of its statements each bear on too "
                   "many objects; use a dump of the migrated database, or of the schemas that the tools need");
  }
  if (!paths.empty() && replay.definitions() == 0 && store->relations().empty()) {
    return failure(0, paths[0].value, fmt::format("it holds no {} statement that defines anything", name_of(dialect)));
  }
  return store;
}

}  // namespace guard::catalog
