#include "src/base/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "src/base/large_array.h"

namespace guard {
namespace {

namespace fs = std::filesystem;

tl::unexpected<std::string> last_error() { return tl::unexpected(std::generic_category().message(errno)); }

}  // namespace

std::string absolute_path(const std::string& path) {
  return fs::absolute(path.empty() ? "." : path).lexically_normal();
}

const Source& Files::overlay(const std::string& path, std::string text) {
  const std::string key = absolute_path(path);
  const std::scoped_lock lock(mutex_);
  return *(by_path_[key] = sources_.emplace_back(std::make_unique<Source>(path, std::move(text))).get());
}

tl::expected<const Source*, std::string> Files::read(const std::string& path) {
  std::string key = absolute_path(path);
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

std::string path_beside(const Source& file, std::string_view path) {
  return (fs::path(file.path()).parent_path() / path).lexically_normal();
}

}  // namespace guard
