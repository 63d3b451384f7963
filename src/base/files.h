#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <tl/expected.hpp>
#include <unordered_map>

#include "src/base/input_limits.h"
#include "src/base/source.h"

namespace guard {

// The one way in for text: disk, standard input and editor buffers. It owns what it hands out, so every Location
// lives as long as its Files. Safe to share between threads.
class Files {
 public:
  // Makes `path` read as `text`, whatever the disk holds.
  const Source& overlay(const std::string& path, std::string text);
  // Reads a path once. The error is the reason alone, such as "No such file or directory".
  tl::expected<const Source*, std::string> read(const std::string& path);

 private:
  std::mutex mutex_;
  std::unordered_map<std::string, const Source*> by_path_;
  std::vector<std::unique_ptr<Source>> sources_;
};

// Reads to the end of input, refusing more than `limit` bytes.
tl::expected<std::string, std::string> read_descriptor(int descriptor, size_t limit = limits::file_bytes);
tl::expected<std::string, std::string> read_file(const std::string& path, size_t limit = limits::file_bytes);

// Absolute and normal, so that one file has one path.
std::string absolute_path(const std::string& path);

// `path` as written inside `file`: a relative one starts at that file's folder.
std::string path_beside(const Source& file, std::string_view path);

}  // namespace guard
