#pragma once

// What the parts of a manifest are written with.
//
// The order in which things are added decides the bytes, and C++ leaves the order of a call's arguments open. So a
// call never has two arguments that add something: name them first.

#include <string_view>
#include <unordered_set>
#include <vector>

#include "src/compile/analyze.h"
#include "src/manifest/manifest.h"

namespace guard::compile {

template <class T>
using Offset = flatbuffers::Offset<T>;
template <class T>
using ListOf = Offset<flatbuffers::Vector<Offset<T>>>;

// Keeps a builder's buffer in a string, so that a large manifest is never held twice.
class StringAllocator : public flatbuffers::Allocator {
 public:
  uint8_t* allocate(size_t size) override;
  void deallocate(uint8_t* /*buffer*/, size_t /*size*/) override { std::string().swap(outgrown_); }

 protected:
  std::string storage_;

 private:
  std::string outgrown_;
};

class Builder : private StringAllocator, public flatbuffers::FlatBufferBuilder {
 public:
  explicit Builder(size_t likely_bytes);

  // The file's bytes.
  std::string seal(Offset<manifest::Manifest> root) &&;

  // For text that tends to repeat, which is then stored once. CreateSharedString() searches a tree, and is far slower.
  Offset<flatbuffers::String> add_name(std::string_view name);

 private:
  // Hashes and compares texts, and those already stored by their offsets.
  struct ByText {
    using is_transparent = void;
    const Builder* builder;

    static std::string_view text(std::string_view name) { return name; }
    std::string_view text(flatbuffers::uoffset_t stored) const;
    size_t operator()(auto name) const { return std::hash<std::string_view>{}(text(name)); }
    bool operator()(auto a, auto b) const { return text(a) == text(b); }
  };

  std::unordered_set<flatbuffers::uoffset_t, ByText, ByText> names_;
};

template <class Range, class Add>
auto add_each(Builder& builder, const Range& items, Add add) {
  std::vector<decltype(add(*std::begin(items)))> added;
  added.reserve(std::size(items));
  for (const auto& item : items) added.push_back(add(item));
  return builder.CreateVector(added);
}

// Leaves the field out where there are no items.
template <class Range, class Add>
auto add_any(Builder& builder, const Range& items, Add add) -> decltype(add_each(builder, items, add)) {
  if (std::empty(items)) return {};
  return add_each(builder, items, add);
}

inline auto name_adder(Builder& builder) {
  return [&builder](std::string_view name) { return builder.add_name(name); };
}

// A file without SQL grants may name no database.
inline Dialect dialect_of(const Analysis& analysis) {
  return analysis.guardfile.database ? analysis.guardfile.database->dialect : Dialect::Postgres;
}

// Where an unqualified name lands.
inline std::string_view default_schema(const Analysis& analysis) {
  if (analysis.catalog) return analysis.catalog->default_schema();
  const Dialect dialect = dialect_of(analysis);
  return dialect == Dialect::Postgres ? "public" : dialect == Dialect::Sqlite ? "main" : "";
}

// A manifest leaves the default schema unnamed, so that a table has one name with a schema file and without.
inline std::string_view unless_default(std::string_view schema, const Analysis& analysis) {
  return schema == default_schema(analysis) ? std::string_view() : schema;
}

}  // namespace guard::compile
