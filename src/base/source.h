#pragma once

#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "src/base/span.h"

namespace guard {

// One input file, byte for byte. Lines count from 0 and end at LF, CRLF or CR, as in editors.
class Source {
 public:
  Source(std::string path, std::string text) : path_(std::move(path)), text_(std::move(text)) {}

  const std::string& path() const { return path_; }
  // A NUL follows the last byte.
  std::string_view text() const { return text_; }

  uint32_t line_count() const { return static_cast<uint32_t>(line_starts().size()); }
  uint32_t line_of(uint32_t offset) const;
  // Without its line break; the first line is also without a byte-order mark.
  Span line_span(uint32_t line) const;

 private:
  const std::vector<uint32_t>& line_starts() const;

  std::string path_;
  std::string text_;
  mutable std::once_flag indexed_;
  mutable std::vector<uint32_t> line_starts_;
};

struct Location {
  const Source* source = nullptr;
  Span span;

  explicit operator bool() const { return source != nullptr; }
  std::string_view text() const { return source->text().substr(span.begin, span.size()); }
  friend bool operator==(const Location&, const Location&) = default;
};

template <class T>
struct Located {
  T value{};
  Location location;
};

}  // namespace guard
