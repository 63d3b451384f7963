#include "src/catalog/layout.h"

#include <fnmatch.h>

#include <filesystem>
#include <set>

#include "src/base/text.h"
#include "src/catalog/run_order.h"
#include "src/catalog/words.h"

namespace guard::catalog {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<std::string>;

bool is_hidden(std::string_view name) { return name.starts_with('.') || name == "node_modules"; }

// Every file beneath a folder. A linked folder is entered once, so that it ends.
void walk(const fs::path& folder, Paths& found) {
  std::set<fs::path> entered{fs::canonical(folder)};
  auto entry = fs::recursive_directory_iterator(folder, fs::directory_options::follow_directory_symlink);
  for (; entry != fs::end(entry); ++entry) {
    if (is_hidden(file_of(entry->path().native())) ||
        (entry->is_directory() && !entered.insert(fs::canonical(*entry)).second)) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory() && !entry->is_fifo()) {
      found.push_back(entry->path());
    }
  }
}

// `**` stands for any number of folders.
void expand(const fs::path& base, fs::path::iterator part, const fs::path::iterator& end, Paths& found) {
  if (part == end) {
    if (fs::is_directory(base)) return walk(base, found);
    if (fs::exists(base)) found.push_back(base);
    return;
  }
  const std::string pattern = *part;
  if (pattern.find_first_of("*?[") == std::string::npos) return expand(base / pattern, std::next(part), end, found);
  const fs::path folder = base.empty() ? "." : base;
  if (!fs::is_directory(folder)) return;
  if (pattern == "**") expand(base, std::next(part), end, found);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (pattern == "**") {
      if (entry.is_directory() && !entry.is_symlink() && !is_hidden(name)) expand(base / name, part, end, found);
    } else if (::fnmatch(pattern.c_str(), name.c_str(), FNM_PERIOD) == 0) {
      expand(base / name, std::next(part), end, found);
    }
  }
}

std::string extension_of(std::string_view path) { return ascii_lower(path.substr(path.find_last_of("./") + 1)); }

bool is_program(std::string_view path) {
  return is_one_of(extension_of(path), {"go", "py", "rb", "js", "cjs", "mjs", "ts", "java", "kt", "scala", "groovy",
                                        "clj", "php", "exs", "cs", "rs", "sh", "pl"});
}

std::optional<ScriptKind> kind_of(std::string_view path) {
  if (is_one_of(extension_of(path), {"sql", "ddl", "psql", "pgsql", "mysql"})) return ScriptKind::Sql;
  // Any other numbered file may be a migration too, but for notes, data, tests and leftovers.
  const bool is_test = contains_any(file_of(path), {"_test.go", ".test.", ".spec.", ".d.ts"});
  const bool is_inert = path.ends_with('~') ||
                        is_one_of(extension_of(path), {"md",   "txt",  "rst",      "png", "svg",   "pdf", "csv", "tsv",
                                                       "json", "toml", "conf",     "sum", "log",   "bak", "old", "orig",
                                                       "rej",  "skip", "disabled", "pyc", "class", "map"});
  return has_version(path) && !is_test && !is_inert ? std::optional(ScriptKind::Foreign) : std::nullopt;
}

tl::expected<std::vector<ScriptPath>, std::string> list(const std::string& path) {
  Paths paths;
  if (fs::is_directory(path)) {
    walk(path, paths);
  } else if (fs::exists(path) || path.find_first_of("*?[") == std::string::npos) {
    return std::vector<ScriptPath>{{path, is_program(path) ? ScriptKind::Foreign : ScriptKind::SqlOrDatabase}};
  } else {
    const fs::path pattern(path);
    expand({}, pattern.begin(), pattern.end(), paths);
    if (paths.empty()) return tl::unexpected<std::string>("no file matches it");
  }
  std::erase_if(paths, [](const std::string& found) { return !kind_of(found); });
  std::vector<ScriptPath> scripts;
  for (std::string& found : in_run_order(std::move(paths))) {
    const ScriptKind kind = *kind_of(found);
    scripts.push_back({std::move(found), kind});
  }
  return scripts;
}

}  // namespace

tl::expected<std::vector<ScriptPath>, std::string> list_scripts(const std::string& path) {
  try {
    return list(path);
  } catch (const fs::filesystem_error& error) {
    return tl::unexpected(error.code().message());
  }
}

}  // namespace guard::catalog
