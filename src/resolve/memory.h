#pragma once

// The resolver's containers. They live in the statement's arena, and are never destroyed.

#include <map>
#include <vector>

#include "grammar/sql/tree/arena.h"

namespace guard::resolve {

using Memory = sql::Arena*;

// Unlike std::pmr's, it makes no virtual call.
template <class T>
struct Allocator {
  using value_type = T;

  Allocator(Memory memory) : memory(memory) {}
  template <class Other>
  Allocator(Allocator<Other> other) : memory(other.memory) {}

  T* allocate(size_t count) { return memory->allocate<T>(count); }
  void deallocate(T*, size_t) {}
  friend bool operator==(Allocator, Allocator) = default;

  Memory memory;
};

template <class T>
using Vec = std::vector<T, Allocator<T>>;
template <class Key, class T>
using Map = std::map<Key, T, std::less<>, Allocator<std::pair<const Key, T>>>;

}  // namespace guard::resolve
