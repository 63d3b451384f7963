#pragma once

// How the audit commands name the parts of a manifest. Nothing here is escaped for any output.

#include <string>
#include <string_view>
#include <vector>

#include "src/manifest/manifest.h"

namespace guard::audit {

using manifest::Operations;
using manifest::view;

template <class T>
using List = flatbuffers::Vector<flatbuffers::Offset<T>>;

std::string joined(const std::vector<std::string>& items, std::string_view separator = ", ");

// An absent list is empty.
std::vector<std::string> strings_of(const List<flatbuffers::String>* list);

using Tools = std::vector<const manifest::Tool*>;
Tools tools_of(const manifest::Manifest& manifest);
std::vector<std::string> withheld_of(const manifest::Manifest& manifest);

std::string qualified(const flatbuffers::String* schema, const flatbuffers::String* name);
std::string name_of(const manifest::ReachedTable& table);
// "*" for any column.
std::string name_of(const manifest::ReachedColumn& column);

// "read", "lock", "insert", "update", "delete".
std::vector<std::string> names_of(Operations operations);

std::string_view name_of(manifest::ScalarKind kind);
std::string_view name_of(manifest::Format format);
std::vector<std::string> redactions_of(const manifest::Manifest& manifest);

// "string", or "list of string".
std::string type_of(const manifest::Param& param);
// As in a guardfile.
std::string text_of(const manifest::Scalar& scalar);
std::vector<std::string> choices_of(const manifest::Param& param);

// "env DATABASE_URL". A literal may be a secret, and is only "literal".
std::vector<std::string> sources_of(const List<manifest::ValueSource>* chain);

std::string duration_text(uint64_t milliseconds);
// "10/60s".
std::string rate_text(const manifest::Limits& limits);

}  // namespace guard::audit
