#include "src/catalog/run_order.h"

#include <optional>
#include <unordered_set>
#include <utility>

#include "src/base/scalar_text.h"
#include "src/base/text.h"
#include "src/catalog/words.h"

namespace guard::catalog {
namespace {

bool starts_with_digit(std::string_view text) { return !text.empty() && is_digit(text[0]); }

std::string_view folder_of(std::string_view path) {
  return path.substr(0, path.rfind('/') == std::string_view::npos ? 0 : path.rfind('/'));
}

// Moves past a number, and appends it so that bytes compare as numbers do: its length, then its digits.
void take_number(std::string_view& text, std::string& key) {
  std::string_view number(text.begin(), std::ranges::find_if_not(text, is_digit));
  text.remove_prefix(number.size());
  number.remove_prefix(std::min(number.find_first_not_of('0'), number.size()));
  key.append(1, '0').append(1, static_cast<char>(number.size() + 1)).append(number);
}

// Moves past numbers parted by `separators`. 1 sorts before 1.1, whatever follows.
void take_version(std::string_view& text, std::string_view separators, std::string& key) {
  take_number(text, key);
  while (text.size() > 1 && separators.find(text[0]) != std::string_view::npos && starts_with_digit(text.substr(1))) {
    text.remove_prefix(1);
    take_number(text, key);
  }
  key += '\2';
}

// V1_2__name: the version decides, in whatever folder the file lies.
std::optional<std::string> flyway_version(std::string_view file, std::string_view prefixes) {
  if (file.empty() || prefixes.find(file[0]) == std::string_view::npos || !starts_with_digit(file.substr(1)))
    return std::nullopt;
  file.remove_prefix(1);
  std::string key;
  take_version(file, "._", key);
  return file.starts_with("__") || ascii_lower(file) == ".sql" ? std::optional(key) : std::nullopt;
}

// Diesel compares 2024-01-31-120000 as 20240131120000.
std::string without_date_dashes(std::string_view name) {
  if (name.size() < 17 || name[4] != '-' || name[7] != '-') return std::string(name);
  const size_t end = std::min(name.find_first_not_of("0123456789-"), name.size());
  if (end < 17) return std::string(name);
  std::string stamp(name.substr(0, end));
  std::erase(stamp, '-');
  constexpr size_t to_the_second = 14;
  if (stamp.size() > to_the_second) stamp.insert(to_the_second, ".");
  return stamp.append(name.substr(end));
}

std::string natural_key(std::string_view path) {
  std::string key;
  for (size_t begin = 0; begin <= path.size();) {
    const size_t end = std::min(path.find('/', begin), path.size());
    const std::string name = without_date_dashes(path.substr(begin, end - begin));
    bool versioned = false;
    for (std::string_view rest = name; !rest.empty();) {
      if (!starts_with_digit(rest)) {
        key += rest[0];
        rest.remove_prefix(1);
      } else if (std::exchange(versioned, true)) {
        take_number(rest, key);
      } else {
        take_version(rest, ".", key);
      }
    }
    key += '\1';
    begin = end + 1;
  }
  return key;
}

// Bytes that compare as the files run.
std::string order_of(std::string_view path) {
  const std::string_view file = file_of(path);
  if (file.starts_with("beforeMigrate")) return '1' + natural_key(path);
  if (const auto version = flyway_version(file, "VB")) return '2' + *version;
  if (file.starts_with("R__")) return '4' + std::string(file);
  return (file.starts_with("afterMigrate") ? '5' : '3') + natural_key(path);
}

// `folders` are those of all the paths.
bool only_undoes(std::string_view path, const std::unordered_set<std::string_view>& all,
                 const std::unordered_set<std::string_view>& folders) {
  const std::string_view file = file_of(path);
  const std::string dotted = "." + ascii_lower(file);
  if (contains_any(dotted, {".down.", ".undo.", ".rollback."}) || flyway_version(file, "U")) return true;
  if (file.starts_with("afterMigrateError") ||
      contains_any(file.substr(0, 11), {"beforeClean", "afterClean", "beforeUndo", "afterUndo"})) {
    return true;
  }
  // 3_wind_down.sql is a way down only beside 3_wind_up.sql.
  const size_t dot = path.rfind('.');
  const std::string_view stem = path.substr(0, dot);
  if ((stem.ends_with("_down") || stem.ends_with("-down")) &&
      all.contains(std::string(stem.substr(0, stem.size() - 4)).append("up").append(path.substr(dot)))) {
    return true;
  }
  const std::string_view folder = file_of(folder_of(path));
  const std::string beside(folder_of(path).substr(0, folder_of(path).size() - folder.size()));
  return is_one_of(folder, {"down", "revert", "verify", "rollback"}) &&
         (folders.contains(beside + "up") || folders.contains(beside + "deploy") ||
          folders.contains(folder_of(folder_of(path))));
}

// A new database starts from the latest baseline, and skips what that covers.
void start_at_baseline(std::vector<std::string>& paths) {
  std::string baseline;
  for (const std::string& path : paths) baseline = std::max(baseline, flyway_version(file_of(path), "B").value_or(""));
  if (baseline.empty()) return;
  std::erase_if(paths, [&](const std::string& path) {
    const auto version = flyway_version(file_of(path), "VB");
    return version && (*version < baseline || (*version == baseline && file_of(path)[0] == 'V'));
  });
}

}  // namespace

bool has_version(std::string_view path) {
  const std::string_view file = file_of(path);
  if (starts_with_digit(file) || is_flyway_migration(path)) return true;
  return (file.starts_with("up.") || file.starts_with("migration.")) && starts_with_digit(file_of(folder_of(path)));
}

bool is_flyway_migration(std::string_view path) {
  return flyway_version(file_of(path), "VB") || file_of(path).starts_with("R__");
}

std::vector<std::string> in_run_order(std::vector<std::string> paths) {
  start_at_baseline(paths);
  const std::unordered_set<std::string_view> all(paths.begin(), paths.end());
  std::unordered_set<std::string_view> folders;
  for (const std::string& path : paths) folders.insert(folder_of(path));
  std::vector<std::pair<std::string, std::string_view>> ordered;
  for (const std::string_view path : all) {
    if (!only_undoes(path, all, folders)) ordered.emplace_back(order_of(path), path);
  }
  std::ranges::sort(ordered);
  std::vector<std::string> result;
  result.reserve(ordered.size());
  for (const auto& [order, path] : ordered) result.emplace_back(path);
  return result;
}

}  // namespace guard::catalog
