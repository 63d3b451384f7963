#include "src/runtime/running_calls.h"

namespace guard {

RunningCalls::Entry::Entry(RunningCalls& list, Key key) : list_(list), key_(key) {
  const std::scoped_lock lock(list_.mutex_);
  list_.entries_.push_back(this);
}

RunningCalls::Entry::~Entry() {
  const std::scoped_lock lock(list_.mutex_);
  std::erase(list_.entries_, this);
}

void RunningCalls::cancel(Key key) {
  const std::scoped_lock lock(mutex_);
  for (Entry* entry : entries_) {
    if (entry->key_ == key) entry->cancelled_ = true;
  }
}

}  // namespace guard
