#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <memory_resource>
#include <ranges>
#include <span>
#include <string_view>
#include <type_traits>

namespace guard::sql {

// Holds the nodes of trees, and frees them all at once.
class Arena final : public std::pmr::memory_resource {
 public:
  explicit Arena(size_t first_block_bytes = 8192) : heap_(first_block_bytes) {}
  // Takes nothing from the heap until `first_block` is full.
  explicit Arena(std::span<std::byte> first_block) : room_(first_block), heap_(2 * first_block.size()) {}

  template <class T>
  T* make(T node) {
    return emplace<T>(std::move(node));
  }

  // Builds the node where it stays, which spares the commonest ones a slow copy.
  template <class T, class... Parts>
  T* emplace(Parts&&... parts) {
    static_assert(std::is_trivially_destructible_v<T>);
    return ::new (allocate<T>(1)) T{std::forward<Parts>(parts)...};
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

  std::pmr::memory_resource* resource() { return this; }

  // Room for `count` values that are not yet constructed.
  template <class T>
  T* allocate(size_t count) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer
    return count == 0 ? nullptr : static_cast<T*>(take(count * sizeof(T), alignof(T)));
  }

 private:
  [[gnu::always_inline]] void* take(size_t bytes, size_t alignment) {
    if (bytes + alignment > room_.size()) return heap_.allocate(bytes, alignment);
    const size_t left = room_.size() - bytes;
    room_ = room_.first(left - (reinterpret_cast<uintptr_t>(room_.data() + left) & (alignment - 1)));
    return room_.data() + room_.size();
  }

  void* do_allocate(size_t bytes, size_t alignment) override { return take(bytes, alignment); }
  void do_deallocate(void*, size_t, size_t) override {}
  bool do_is_equal(const std::pmr::memory_resource& other) const noexcept override { return this == &other; }

  std::span<std::byte> room_;  // of the first block, which is used up from its end
  std::pmr::monotonic_buffer_resource heap_;
};

}  // namespace guard::sql
