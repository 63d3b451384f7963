#pragma once

#include <initializer_list>
#include <memory>
#include <memory_resource>
#include <ranges>
#include <span>
#include <string_view>
#include <type_traits>

namespace guard::sql {

// Holds the nodes of trees, and frees them all at once.
class Arena {
 public:
  explicit Arena(size_t first_block_bytes = 8192) : memory_(first_block_bytes) {}

  template <class T>
  T* make(T node) {
    static_assert(std::is_trivially_destructible_v<T>);
    return std::construct_at(allocate<T>(1), std::move(node));
  }

  // `count` default values, to be filled in.
  template <class T>
  std::span<T> array(size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    T* first = allocate<T>(count);
    std::uninitialized_value_construct_n(first, count);
    return {first, count};
  }

  template <std::ranges::sized_range Range, class T = std::ranges::range_value_t<Range>>
  std::span<const T> list(const Range& items) {
    static_assert(std::is_trivially_destructible_v<T>);
    T* first = allocate<T>(items.size());
    std::uninitialized_copy(items.begin(), items.end(), first);
    return {first, items.size()};
  }

  template <class T>
  std::span<const T> list(std::initializer_list<T> items) {
    return list(std::span(items));
  }

  std::string_view text(std::string_view text) { return {list(text).data(), text.size()}; }

  std::pmr::memory_resource* resource() { return &memory_; }

 private:
  template <class T>
  T* allocate(size_t count) {
    return count == 0 ? nullptr : std::pmr::polymorphic_allocator<T>(&memory_).allocate(count);
  }

  std::pmr::monotonic_buffer_resource memory_;
};

}  // namespace guard::sql
