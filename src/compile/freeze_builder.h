#pragma once

// What the parts of a manifest are written with.
//
// The order in which things are added decides the bytes, and C++ leaves the order of a call's arguments open. So a
// call never has two arguments that add something: name them first.

#include <string_view>
#include <vector>

#include "src/compile/analyze.h"
#include "src/manifest/manifest.h"

namespace guard::compile {

using Builder = flatbuffers::FlatBufferBuilder;
template <class T>
using Offset = flatbuffers::Offset<T>;
template <class T>
using ListOf = Offset<flatbuffers::Vector<Offset<T>>>;

// For text that tends to repeat, which is then stored once.
inline Offset<flatbuffers::String> add_name(Builder& builder, std::string_view name) {
  return builder.CreateSharedString(name.empty() ? "" : name.data(), name.size());
}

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
  return [&builder](std::string_view name) { return add_name(builder, name); };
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
