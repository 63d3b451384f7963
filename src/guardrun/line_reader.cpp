#include "src/guardrun/line_reader.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <utility>

namespace guard {

bool LineReader::fill() {
  if (!left_before_stop_) {
    std::array<pollfd, 2> watched = {{{.fd = input_, .events = POLLIN}, {.fd = stop_signal_, .events = POLLIN}}};
    if (::poll(watched.data(), watched.size(), -1) < 0) return errno == EINTR;
    if (watched[1].revents != 0) {
      int waiting = 0;
      ::ioctl(input_, FIONREAD, &waiting);
      left_before_stop_ = static_cast<size_t>(std::max(waiting, 0));
    }
  }
  if (left_before_stop_ == size_t{0}) return false;
  std::array<char, size_t{64} << 10> chunk;
  const ssize_t count = ::read(input_, chunk.data(), std::min(chunk.size(), left_before_stop_.value_or(chunk.size())));
  if (count <= 0) return count < 0 && (errno == EINTR || errno == EAGAIN);
  if (left_before_stop_) *left_before_stop_ -= static_cast<size_t>(count);
  buffer_.append(chunk.data(), static_cast<size_t>(count));
  return true;
}

LineReader::Status LineReader::next(std::string& line) {
  while (true) {
    if (const size_t end = buffer_.find('\n', searched_); end != std::string::npos) {
      line.assign(buffer_, start_, end - start_);
      start_ = searched_ = end + 1;
      if (std::exchange(skipping_, false)) continue;
      return line.size() > max_line_bytes_ ? Status::TooLong : Status::Line;
    }
    buffer_.erase(0, skipping_ ? buffer_.size() : start_);
    start_ = 0;
    searched_ = buffer_.size();
    if (buffer_.size() > max_line_bytes_) {
      skipping_ = true;
      return Status::TooLong;
    }
    if (ended_) return Status::End;
    ended_ = !fill();
    // The last line may lack its line break.
    if (ended_ && !buffer_.empty()) buffer_ += '\n';
  }
}

}  // namespace guard
