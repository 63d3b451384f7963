#pragma once

#include <sys/mman.h>

#include <new>
#include <vector>

namespace guard {

// Asks for huge pages behind a large allocation: filling megabytes 4 KiB at a time costs more in page faults than the
// work that fills them.
template <class T>
struct HugePageAllocator {
  using value_type = T;
  static constexpr size_t huge_page = size_t{2} << 20;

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
    if (bytes >= huge_page) ::madvise(memory, bytes, MADV_HUGEPAGE);
    return static_cast<T*>(memory);
  }

  void deallocate(T* memory, size_t count) { ::operator delete(memory, alignment(count)); }
};

template <class T>
using LargeArray = std::vector<T, HugePageAllocator<T>>;

}  // namespace guard
