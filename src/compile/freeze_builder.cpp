#include "src/compile/freeze_builder.h"

#include <utility>

#include "src/base/large_array.h"

namespace guard::compile {

uint8_t* StringAllocator::allocate(size_t size) {
  outgrown_ = std::exchange(storage_, {});
  storage_.reserve(size + manifest::digest_bytes);
  prefer_huge_pages(storage_.data(), size);
  storage_.resize(size);
  return reinterpret_cast<uint8_t*>(storage_.data());
}

Builder::Builder(size_t likely_bytes) : FlatBufferBuilder(likely_bytes, this), names_(0, ByText{this}, ByText{this}) {}

std::string Builder::seal(Offset<manifest::Manifest> root) && {
  FinishSizePrefixedManifestBuffer(*this, root);
  // A FlatBuffer grows from the end of its room towards the start.
  storage_.erase(0, storage_.size() - GetSize());
  return manifest::seal(std::move(storage_));
}

Offset<flatbuffers::String> Builder::add_name(std::string_view name) {
  if (const auto stored = names_.find(name); stored != names_.end()) return *stored;
  return *names_.insert(CreateString(name).o).first;
}

std::string_view Builder::ByText::text(flatbuffers::uoffset_t stored) const {
  return manifest::view(reinterpret_cast<const flatbuffers::String*>(builder->buf_.data_at(stored)));
}

}  // namespace guard::compile
