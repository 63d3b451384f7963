#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace guard {

// The lines of a descriptor, until its end or until a stop is signalled. What had arrived by then is still read.
class LineReader {
 public:
  LineReader(int input, int stop_signal, size_t max_line_bytes)
      : input_(input), stop_signal_(stop_signal), max_line_bytes_(max_line_bytes) {}

  enum class Status : uint8_t { Line, TooLong, End };
  // A line that is too long is reported at once, and the rest of it is skipped.
  Status next(std::string& line);
  // Whether more input has been read already.
  bool has_more() const { return start_ < buffer_.size(); }

 private:
  bool fill();

  const int input_;
  const int stop_signal_;
  const size_t max_line_bytes_;
  std::string buffer_;
  size_t start_ = 0;
  size_t searched_ = 0;
  bool skipping_ = false;
  bool ended_ = false;
  std::optional<size_t> left_before_stop_;
};

}  // namespace guard
