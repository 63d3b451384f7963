#include "src/base/parallel.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <list>
#include <stdexcept>

namespace guard {
namespace {

constexpr size_t stack_bytes = size_t{48} << 20;

// std::thread cannot be given a stack size.
class DeepThread {
 public:
  explicit DeepThread(std::function<void()> work) : work_(std::move(work)) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    running_ = pthread_create(&thread_, &attributes, run, this) == 0;
    pthread_attr_destroy(&attributes);
  }
  DeepThread(const DeepThread&) = delete;
  DeepThread& operator=(const DeepThread&) = delete;
  ~DeepThread() {
    if (running_) pthread_join(thread_, nullptr);
  }

  bool running() const { return running_; }

  void join() {
    if (running_) pthread_join(thread_, nullptr);
    running_ = false;
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  static void* run(void* argument) {
    auto* self = static_cast<DeepThread*>(argument);
    try {
      self->work_();
    } catch (...) {
      self->failure_ = std::current_exception();
    }
    return nullptr;
  }

  std::function<void()> work_;
  std::exception_ptr failure_;
  pthread_t thread_{};
  bool running_ = false;
};

std::atomic<int>& idle_cores() {
  static std::atomic<int> idle = [] {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) - 1 : 0;
  }();
  return idle;
}

bool take_core() {
  int idle = idle_cores().load();
  while (idle > 0 && !idle_cores().compare_exchange_weak(idle, idle - 1)) {
  }
  return idle > 0;
}

}  // namespace

void run_on_deep_stack(const std::function<void()>& work) {
  DeepThread thread(work);
  if (!thread.running()) throw std::runtime_error("cannot start a thread");
  thread.join();
}

void parallel_for(size_t count, size_t batch, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  const auto run_batch = [&] {
    const size_t first = next.fetch_add(batch);
    for (size_t i = first; i < std::min(first + batch, count); ++i) work(i);
    return first + batch < count;
  };
  std::list<DeepThread> helpers;
  do {
    while (next + (helpers.size() + 1) * batch < count && take_core()) {
      helpers.emplace_back([&] {
        while (run_batch()) {
        }
        ++idle_cores();
      });
    }
  } while (run_batch());
  for (DeepThread& helper : helpers) helper.join();
}

}  // namespace guard
