#pragma once

#include <sys/mman.h>

#include <memory>
#include <new>
#include <vector>

namespace guard {

inline constexpr size_t huge_page = size_t{2} << 20;

// Filling megabytes 4 KiB at a time costs more in page faults than the work that fills them.
inline void prefer_huge_pages(void* memory, size_t bytes) {
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr) ::madvise(memory, bytes, MADV_HUGEPAGE);
}

template <class T>
struct HugePageAllocator {
  using value_type = T;

  HugePageAllocator() = default;
  template <class Other>
  HugePageAllocator(const HugePageAllocator<Other>&) {}
  friend bool operator==(HugePageAllocator, HugePageAllocator) = default;

  static std::align_val_t alignment(size_t count) {
    return std::align_val_t{count * sizeof(T) < huge_page ? alignof(T) : huge_page};
  }

  T* allocate(size_t count) {
    const size_t bytes = count * sizeof(T);
    void* memory = ::operator new(bytes, alignment(count));
    prefer_huge_pages(memory, bytes);
    return static_cast<T*>(memory);
  }

  void deallocate(T* memory, size_t count) { ::operator delete(memory, alignment(count)); }
};

template <class T>
using LargeArray = std::vector<T, HugePageAllocator<T>>;

}  // namespace guard
