#include "src/guardc/walk.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <unordered_set>

#include "src/base/text.h"
#include "src/guardc/ignore_rules.h"

namespace guard::cli {
namespace {

namespace fs = std::filesystem;

class Walker {
 public:
  explicit Walker(Inputs& inputs) : inputs_(inputs) {}

  void add(const std::string& identity, Input input) {
    if (seen_.insert(identity).second) inputs_.files.push_back(std::move(input));
  }

  void walk(const fs::path& folder) {
    const fs::path real = fs::canonical(folder);
    rules_ = {};
    add_rules_above(real);
    const std::string shown = (folder / "").lexically_normal();
    visit(real / "", shown == "./" || shown == "." ? "" : shown);
  }

 private:
  void add_rules(const std::string& folder, std::string_view file) {
    if (const auto text = read_file(folder + std::string(file))) rules_.add(folder, *text);
  }

  // Those of the repository that holds `folder`, from its root down.
  void add_rules_above(const fs::path& folder) {
    std::vector<fs::path> chain = {folder};
    std::error_code unknown;
    while (!fs::exists(chain.back() / ".git", unknown)) {
      if (!chain.back().has_relative_path()) return;
      chain.push_back(chain.back().parent_path());
    }
    add_rules(chain.back() / "", ".git/info/exclude");
    for (; chain.size() > 1; chain.pop_back()) add_rules(chain.back() / "", ".gitignore");
  }

  // Both end in a slash, unless `shown` is empty. The longest path that the system opens bounds the recursion.
  void visit(const std::string& real, const std::string& shown) {
    const size_t outer_rules = rules_.size();
    add_rules(real, ".gitignore");
    std::error_code error;
    for (fs::directory_iterator entry(real, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      const std::string& path = entry->path().native();
      const std::string name = path.substr(real.size());
      std::error_code unknown;
      if (!entry->is_symlink(unknown) && entry->is_directory(unknown)) {
        if (name != ".git" && !rules_.ignores(path, true)) visit(path + "/", shown + name + "/");
      } else if (ascii_lower(name).ends_with(".kdl") && entry->is_regular_file(unknown) &&
                 !rules_.ignores(path, false)) {
        add(path, {shown + name, guardfile::Found::Walked});
      }
    }
    if (error)
      inputs_.troubles.push_back(fmt::format("cannot read {}: {}", shown.empty() ? "." : shown, error.message()));
    rules_.keep_first(outer_rules);
  }

  Inputs& inputs_;
  IgnoreRules rules_;
  std::unordered_set<std::string> seen_;
};

}  // namespace

Inputs find_inputs(const std::vector<std::string>& paths) {
  Inputs inputs;
  Walker walker(inputs);
  const fs::path here = fs::current_path();
  std::vector<fs::path> folders;
  // Files first: one that is both named and walked counts as named.
  for (const std::string& path : paths) {
    if (std::error_code unknown; fs::is_directory(path, unknown)) {
      folders.emplace_back(path);
    } else {
      walker.add((here / path).lexically_normal(), {path});
    }
  }
  for (const fs::path& folder : folders) walker.walk(folder);
  std::ranges::sort(inputs.files, {}, &Input::path);
  std::ranges::sort(inputs.troubles);
  return inputs;
}

}  // namespace guard::cli
