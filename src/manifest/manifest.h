#pragma once

// The way into a manifest. Nothing reads one that has not passed through Verified.

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <tl/expected.hpp>

#include "src/base/dialect.h"
#include "src/base/value_type.h"
#include "src/manifest/manifest_generated.h"

namespace guard::manifest {

inline constexpr int format_version = 1;
inline constexpr size_t digest_bytes = 32;

// A manifest whose digest, version, offsets, enums and indices have been checked. Copies share the bytes.
// It holds its own bytes: a mapping of the file would change, after the checks, if the file were overwritten in place.
class Verified {
 public:
  // With an `expected_digest`, any other manifest is refused. Errors are whole sentences that name the file.
  static tl::expected<Verified, std::string> open(const std::string& path, std::string_view expected_digest = {});
  // The error says what is wrong, without a subject: "truncated: ...".
  static tl::expected<Verified, std::string> from_bytes(std::string bytes, std::string_view expected_digest = {});

  const Manifest& operator*() const { return *root_; }
  const Manifest* operator->() const { return root_; }
  // 64 hexadecimal digits.
  std::string digest() const { return digest_of(*bytes_); }
  const Tool* find_tool(std::string_view name) const;

  // The digest that a sealed file claims, unchecked.
  static std::string digest_of(std::string_view bytes);

 private:
  explicit Verified(std::shared_ptr<const std::string> bytes);

  std::shared_ptr<const std::string> bytes_;
  const Manifest* root_;
};

// Tells a manifest of any version, whole or not, from a guardfile.
bool looks_like_manifest(std::string_view bytes);

// A finished, size-prefixed buffer to the file's bytes.
std::string seal(std::string buffer);

inline std::string_view view(const flatbuffers::String* text) { return {text->c_str(), text->size()}; }

inline bool has(Operations all, Operations some) { return (all & some) != Operations::NONE; }
constexpr Dialect dialect_of(Engine engine) { return static_cast<Dialect>(engine); }
constexpr TypeKind kind_of(SqlType type) { return static_cast<TypeKind>(type); }

static_assert(dialect_of(Engine::MAX) == Dialect::Mariadb && dialect_of(Engine::Sqlite) == Dialect::Sqlite);
static_assert(static_cast<size_t>(SqlType::MAX) + 1 == type_kind_names.size());

inline bool has_write(Operations operations) {
  return has(operations, Operations::Insert | Operations::Update | Operations::Delete);
}

// Whether a function that the statement calls is known to write.
inline bool writes_in_function(const Tool& tool) {
  return std::any_of(tool.tables()->begin(), tool.tables()->end(),
                     [](const ReachedTable* table) { return has_write(table->function_operations()); });
}

// As GRANT spells it.
inline std::string_view keyword_of(Action action) {
  constexpr std::array<std::string_view, 6> keywords = {"USAGE", "SELECT", "INSERT", "UPDATE", "DELETE", "EXECUTE"};
  static_assert(keywords.size() == static_cast<size_t>(Action::MAX) + 1);
  return keywords.at(static_cast<size_t>(action));
}

}  // namespace guard::manifest
