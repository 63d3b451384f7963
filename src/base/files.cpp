#include "src/base/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "src/base/large_array.h"

namespace guard {
namespace {

namespace fs = std::filesystem;

tl::unexpected<std::string> last_error() { return tl::unexpected(std::generic_category().message(errno)); }

std::string key_of(const std::string& path) { return fs::absolute(path.empty() ? "." : path).lexically_normal(); }

bool write_all(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = ::write(descriptor, content.data(), content.size());
    if (written < 0) return false;
    content.remove_prefix(static_cast<size_t>(written));
  }
  return true;
}

}  // namespace

const Source& Files::overlay(const std::string& path, std::string text) {
  const std::string key = key_of(path);
  const std::scoped_lock lock(mutex_);
  return *(by_path_[key] = sources_.emplace_back(std::make_unique<Source>(path, std::move(text))).get());
}

tl::expected<const Source*, std::string> Files::read(const std::string& path) {
  std::string key = key_of(path);
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = by_path_.find(key); known != by_path_.end()) return known->second;
  }
  auto text = read_file(path);
  if (!text) return tl::unexpected(text.error());
  const std::scoped_lock lock(mutex_);
  const Source*& source = by_path_[std::move(key)];
  if (source == nullptr) source = sources_.emplace_back(std::make_unique<Source>(path, std::move(*text))).get();
  return source;
}

tl::expected<std::string, std::string> read_descriptor(int descriptor, size_t limit) {
  struct stat status{};
  if (::fstat(descriptor, &status) != 0) return last_error();
  const auto too_large = [limit] {
    return tl::unexpected(fmt::format("larger than the limit of {} MiB", limit >> 20));
  };
  const auto expected_size = static_cast<size_t>(status.st_size);
  if (expected_size > limit) return too_large();
  std::string text;
  text.reserve(expected_size + 1);
  prefer_huge_pages(text.data(), text.capacity());
  text.resize(expected_size + 1);
  for (size_t size = 0; size <= limit;) {
    if (size == text.size()) text.resize(std::min(size * 2 + 4096, limit + 1));
    const ssize_t count = ::read(descriptor, text.data() + size, text.size() - size);
    if (count < 0) return last_error();
    if (count == 0) {
      text.resize(size);
      return text;
    }
    size += static_cast<size_t>(count);
  }
  return too_large();
}

tl::expected<std::string, std::string> read_file(const std::string& path, size_t limit) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return last_error();
  auto text = read_descriptor(descriptor, limit);
  ::close(descriptor);
  return text;
}

tl::expected<void, std::string> write_file_atomically(const std::string& path, std::string_view content) {
  // Replace what a link points at, not the link.
  std::error_code error;
  const std::string target = fs::weakly_canonical(path, error);
  if (error) return tl::unexpected(error.message());
  struct stat old{};
  const bool exists = ::stat(target.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) return tl::unexpected<std::string>("not a regular file");

  const std::string draft = fmt::format("{}.{}.tmp", target, ::getpid());
  const int descriptor = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) return last_error();
  tl::expected<void, std::string> outcome;
  if ((exists && ::fchmod(descriptor, old.st_mode) != 0) || !write_all(descriptor, content) ||
      ::fsync(descriptor) != 0 || std::rename(draft.c_str(), target.c_str()) != 0) {
    outcome = last_error();
    ::unlink(draft.c_str());
  }
  ::close(descriptor);
  return outcome;
}

std::string path_beside(const Source& file, std::string_view path) {
  return (fs::path(file.path()).parent_path() / path).lexically_normal();
}

}  // namespace guard
