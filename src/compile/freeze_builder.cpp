#include "src/compile/freeze_builder.h"

#include "src/base/large_array.h"

namespace guard::compile {
namespace {

struct LargeBuffers final : flatbuffers::Allocator {
  uint8_t* allocate(size_t size) override { return HugePageAllocator<uint8_t>().allocate(size); }
  void deallocate(uint8_t* buffer, size_t size) override { HugePageAllocator<uint8_t>().deallocate(buffer, size); }
};

flatbuffers::Allocator* large_buffers() {
  static LargeBuffers allocator;
  return &allocator;
}

}  // namespace

Builder::Builder(size_t likely_bytes)
    : FlatBufferBuilder(likely_bytes, large_buffers()), names_(0, ByText{this}, ByText{this}) {}

Offset<flatbuffers::String> Builder::add_name(std::string_view name) {
  if (const auto stored = names_.find(name); stored != names_.end()) return *stored;
  return *names_.insert(CreateString(name).o).first;
}

std::string_view Builder::ByText::text(flatbuffers::uoffset_t stored) const {
  return manifest::view(reinterpret_cast<const flatbuffers::String*>(builder->buf_.data_at(stored)));
}

}  // namespace guard::compile
