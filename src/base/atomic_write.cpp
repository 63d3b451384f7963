#include "src/base/atomic_write.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

namespace guard {
namespace {

std::string errno_text() { return std::generic_category().message(errno); }

bool write_all(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = ::write(descriptor, content.data(), content.size());
    if (written < 0) return false;
    content.remove_prefix(static_cast<size_t>(written));
  }
  return true;
}

bool is_file_at(int descriptor, const std::string& path) {
  struct stat opened{};
  struct stat named{};
  return ::fstat(descriptor, &opened) == 0 && ::lstat(path.c_str(), &named) == 0 && opened.st_dev == named.st_dev &&
         opened.st_ino == named.st_ino;
}

// A new file at `draft`, open and locked. Only the holder of its lock may rename or remove a draft, so one that is
// still there when its lock comes free was left by a run that died.
tl::expected<int, std::string> create_draft(const std::string& draft, mode_t mode) {
  constexpr int for_writing = O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
  const auto in_the_way = [&] { return tl::unexpected(fmt::format("{} is in the way: {}", draft, errno_text())); };
  while (true) {
    int descriptor = ::open(draft.c_str(), for_writing | O_CREAT | O_EXCL, mode);
    const bool created = descriptor >= 0;
    if (!created && errno != EEXIST) return tl::unexpected(errno_text());
    if (!created) descriptor = ::open(draft.c_str(), for_writing);
    if (descriptor < 0 && errno == ENOENT) continue;
    if (descriptor < 0) return in_the_way();

    tl::expected<int, std::string> outcome = descriptor;
    if (::flock(descriptor, LOCK_EX) != 0) {
      outcome = tl::unexpected(errno_text());
    } else if (is_file_at(descriptor, draft)) {
      if (created) return descriptor;
      if (::unlink(draft.c_str()) != 0) outcome = in_the_way();
    }
    ::close(descriptor);
    if (!outcome) return outcome;
  }
}

}  // namespace

tl::expected<void, std::string> write_file_atomically(const std::string& path, std::string_view content) {
  // Replace what a link points at, not the link.
  std::error_code error;
  const std::string target = std::filesystem::weakly_canonical(path, error);
  if (error) return tl::unexpected(error.message());
  struct stat old{};
  const bool exists = ::stat(target.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) return tl::unexpected<std::string>("not a regular file");

  // The old mode comes last, since the next run could not lock a read-only draft.
  const std::string draft = target + ".guardc-tmp";
  const auto descriptor = create_draft(draft, exists ? 0600 : 0666);
  if (!descriptor) return tl::unexpected(descriptor.error());
  tl::expected<void, std::string> outcome;
  if (!write_all(*descriptor, content) || ::fsync(*descriptor) != 0 ||
      (exists && ::fchmod(*descriptor, old.st_mode) != 0) || std::rename(draft.c_str(), target.c_str()) != 0) {
    outcome = tl::unexpected(errno_text());
    ::unlink(draft.c_str());
  }
  ::close(*descriptor);
  return outcome;
}

}  // namespace guard
