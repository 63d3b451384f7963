#pragma once

#include <algorithm>
#include <span>

#include "grammar/sql/tree/arena.h"
#include "grammar/sql/tree/tree.h"

namespace guard::sql::descent {

// A list of unknown length that grows inside the arena.
template <class T>
class ListBuilder {
 public:
  explicit ListBuilder(Arena& arena) : arena_(arena) {}

  void add(const T& item) {
    if (size_ == room_.size()) {
      const std::span<T> larger = arena_.array<T>(std::max<size_t>(2, size_ * 2));
      std::ranges::copy(room_, larger.begin());
      room_ = larger;
    }
    room_[size_++] = item;
  }

  void add_all(List<T> items) {
    for (const T& item : items) add(item);
  }

  List<T> list() const { return room_.first(size_); }

 private:
  Arena& arena_;
  std::span<T> room_;
  size_t size_ = 0;
};

using ExprsBuilder = ListBuilder<const Expr*>;

}  // namespace guard::sql::descent
