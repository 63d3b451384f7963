#include "src/guardc/ignore_rules.h"

#include <fnmatch.h>

#include <optional>

#include "src/base/text.h"

namespace guard::cli {
namespace {

constexpr std::string_view any_folders = "**";

bool matches(const std::vector<std::string>& pattern, const std::vector<std::string_view>& path) {
  size_t next = 0;
  // Where to try again, one folder further on, after the last `**`.
  std::optional<std::pair<size_t, size_t>> retry;
  for (size_t at = 0; at < path.size();) {
    if (next < pattern.size() && pattern[next] == any_folders) {
      if (++next == pattern.size()) return true;
      retry = {next, at};
    } else if (next < pattern.size() && ::fnmatch(pattern[next].c_str(), std::string(path[at]).c_str(), 0) == 0) {
      ++next, ++at;
    } else if (retry) {
      next = retry->first;
      at = ++retry->second;
    } else {
      return false;
    }
  }
  return next == pattern.size();
}

}  // namespace

void IgnoreRules::add(const std::string& folder, std::string_view gitignore) {
  if (gitignore.starts_with(byte_order_mark)) gitignore.remove_prefix(byte_order_mark.size());
  for (std::string_view line : split(gitignore, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    while (line.ends_with(' ') && !line.ends_with("\\ ")) line.remove_suffix(1);
    if (line.starts_with('#')) continue;
    Pattern pattern{
        .folder_length = folder.size(), .negated = line.starts_with('!'), .folders_only = line.ends_with('/')};
    if (pattern.negated) line.remove_prefix(1);
    if (pattern.folders_only) line.remove_suffix(1);
    const bool anchored = line.find('/') != std::string_view::npos;
    if (line.starts_with('/')) line.remove_prefix(1);
    if (line.empty()) continue;
    for (const std::string_view segment : split(line, '/')) pattern.segments.emplace_back(segment);
    if (!anchored) pattern.segments.emplace(pattern.segments.begin(), any_folders);
    patterns_.push_back(std::move(pattern));
  }
}

bool IgnoreRules::ignores(std::string_view path, bool is_folder) const {
  std::vector<std::string_view> below;
  size_t split_at = 0;
  for (auto pattern = patterns_.rbegin(); pattern != patterns_.rend(); ++pattern) {
    if (pattern->folders_only && !is_folder) continue;
    if (pattern->folder_length != split_at) below = split(path.substr(split_at = pattern->folder_length), '/');
    if (matches(pattern->segments, below)) return !pattern->negated;
  }
  return false;
}

}  // namespace guard::cli
