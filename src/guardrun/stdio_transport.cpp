#include "src/guardrun/stdio_transport.h"

#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "src/base/input_limits.h"
#include "src/base/text.h"
#include "src/guardrun/line_reader.h"

namespace guard {
namespace {

constexpr std::chrono::milliseconds patience(2);
constexpr std::chrono::microseconds worth_a_handover(500);

// Handing a call to another thread costs more than a point lookup does. So the thread that reads a message also
// answers it, while a second one stands by and takes over the reading if that answer is slow.
// It takes over without waiting while answers are slow, and in a burst of calls that would each wait for a server.
class StdioTransport {
 public:
  StdioTransport(const McpServer& server, StdioThreads limits, int stop_signal)
      : server_(server), limits_(limits), input_(STDIN_FILENO, stop_signal, limits::mcp_message_bytes) {}

  bool run() {
    work();
    // No thread is started once the input has ended.
    for (std::thread& thread : threads_) thread.join();
    return !output_failed_;
  }

 private:
  // A thread keeps the input until its call is listed, or else a cancellation right behind the call could miss it.
  class Turn final : public McpChannel {
   public:
    explicit Turn(StdioTransport& transport) : transport_(transport) {}
    void on_listed() override {
      if (std::exchange(holds_input_, false)) transport_.leave_input();
    }

   private:
    StdioTransport& transport_;
    bool holds_input_ = true;
  };

  void work() {
    std::string line;
    std::string reply;
    std::unique_lock lock(mutex_);
    while (!ended_) {
      if (reading_ && !stand_by(lock)) break;
      reading_ = true;
      lock.unlock();
      const auto status = output_failed_ ? LineReader::Status::End : input_.next(line);
      const auto start = std::chrono::steady_clock::now();
      if (status != LineReader::Status::End) answer(status, line, reply);
      const bool slow = std::chrono::steady_clock::now() - start > worth_a_handover;
      lock.lock();
      if (status == LineReader::Status::End) break;
      --answering_;
      slow_ = slow;
    }
    ended_ = true;
    activity_.notify_all();
    vacancy_.notify_all();
  }

  bool wants_reader() const { return !reading_ && (slow_ || (burst_ && answering_ < limits_.for_quick_calls)); }

  void leave_input() {
    std::unique_lock lock(mutex_);
    burst_ = input_.has_more();
    reading_ = false;
    ++answering_;
    ++messages_;
    if (spare_threads_ == 0 && threads_.size() + 1 < limits_.most) add_thread();
    const bool wake_watcher = watcher_asleep_ || wants_reader();
    lock.unlock();
    if (wake_watcher) activity_.notify_one();
  }

  void add_thread() try {
    threads_.emplace_back([this] {
      std::unique_lock lock(mutex_);
      --spare_threads_;
      if (!stand_by(lock)) return;
      lock.unlock();
      work();
    });
    ++spare_threads_;
  } catch (const std::system_error&) {
    // The system allows no more, so calls wait for those that there are.
    limits_.most = threads_.size() + 1;
  }

  // Waits until the input wants a reader, or one message has kept it unread for too long. False if the input ends
  // first.
  bool stand_by(std::unique_lock<std::mutex>& lock) {
    ++spare_threads_;
    vacancy_.wait(lock, [&] { return !watched_ || ended_; });
    watched_ = true;
    while (!ended_) {
      const uint64_t seen = messages_;
      if (activity_.wait_for(lock, patience, [&] { return ended_ || wants_reader(); })) break;
      if (messages_ != seen) continue;
      if (!reading_) {
        slow_ = true;
        break;
      }
      watcher_asleep_ = true;
      activity_.wait(lock, [&] { return messages_ != seen || ended_; });
      watcher_asleep_ = false;
    }
    watched_ = false;
    --spare_threads_;
    vacancy_.notify_one();
    return !ended_;
  }

  void answer(LineReader::Status status, std::string_view line, std::string& reply) {
    reply.clear();
    Turn turn(*this);
    if (status == LineReader::Status::TooLong) {
      reply = McpServer::too_large();
    } else if (!trim(line).empty()) {
      server_.handle(line, reply, turn);
    }
    turn.on_listed();
    if (!reply.empty()) send(reply += '\n');
  }

  void send(std::string_view text) {
    const std::scoped_lock lock(output_mutex_);
    while (!text.empty() && !output_failed_) {
      if (const ssize_t count = ::write(STDOUT_FILENO, text.data(), text.size()); count >= 0) {
        text.remove_prefix(static_cast<size_t>(count));
      } else if (errno == EAGAIN) {
        pollfd output{.fd = STDOUT_FILENO, .events = POLLOUT};
        ::poll(&output, 1, -1);
      } else {
        output_failed_ = errno != EINTR;
      }
    }
  }

  const McpServer& server_;
  StdioThreads limits_;
  LineReader input_;  // belongs to the thread that set reading_

  std::mutex mutex_;
  std::condition_variable activity_;  // wakes the watcher: the spare thread whose turn is next
  std::condition_variable vacancy_;   // wakes another spare thread to become the watcher
  std::vector<std::thread> threads_;
  uint64_t messages_ = 0;
  size_t spare_threads_ = 0;
  size_t answering_ = 0;
  bool reading_ = false;
  bool burst_ = false;  // more input has come behind the latest message
  bool slow_ = false;   // the latest answer was, or the one under way is
  bool watched_ = false;
  bool watcher_asleep_ = false;
  bool ended_ = false;

  std::mutex output_mutex_;
  std::atomic<bool> output_failed_ = false;
};

}  // namespace

bool serve_stdio(const McpServer& server, StdioThreads threads, int stop_signal) {
  return StdioTransport(server, threads, stop_signal).run();
}

}  // namespace guard
