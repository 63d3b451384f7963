#include "src/lsp/disk_stamp.h"

#include <fmt/core.h>
#include <glob.h>
#include <sys/stat.h>

#include <filesystem>
#include <span>

namespace guard::lsp {
namespace {

namespace fs = std::filesystem;

// A half-typed path may be a home folder.
constexpr size_t most_files = 20000;

size_t file_stamp(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return 0;
  return std::hash<std::string>{}(fmt::format("{} {} {} {}.{}", path, status.st_ino, status.st_size,
                                              status.st_ctim.tv_sec, status.st_ctim.tv_nsec));
}

size_t tree_stamp(const std::string& path) {
  size_t stamp = file_stamp(path);
  std::error_code error;
  fs::recursive_directory_iterator entry(path, fs::directory_options::skip_permission_denied, error);
  for (size_t count = 0; !error && entry != fs::end(entry) && count < most_files; entry.increment(error), ++count) {
    stamp += file_stamp(entry->path());
  }
  return stamp;
}

}  // namespace

size_t disk_stamp(const std::string& path) {
  size_t stamp = 0;
  glob_t matches{};
  ::glob(path.c_str(), GLOB_NOSORT | GLOB_NOCHECK, nullptr, &matches);
  for (const char* match : std::span(matches.gl_pathv, matches.gl_pathc)) stamp += tree_stamp(match);
  ::globfree(&matches);
  return stamp;
}

}  // namespace guard::lsp
