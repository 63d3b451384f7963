#pragma once

#include <cstddef>

// Input past one of these is refused. docs/limits.md lists them.
namespace guard::limits {

inline constexpr size_t file_bytes = size_t{128} << 20;
inline constexpr size_t manifest_bytes = size_t{1} << 30;
inline constexpr size_t statement_bytes = size_t{256} << 10;
inline constexpr int sql_depth = 1000;
// A name is copied for each of its uses. PostgreSQL itself cuts names to 63 bytes.
inline constexpr size_t name_bytes = 512;
inline constexpr size_t result_columns = 4096;
// SQLite looks each one up among all the others.
inline constexpr int sqlite_placeholders = 4096;
// Names compared and uses recorded while resolving one statement, the views and triggers behind it included.
inline constexpr size_t resolver_steps = 20'000'000;
// Work to replay a schema, and how much more each byte of its scripts allows.
inline constexpr size_t replay_steps = 200'000'000;
inline constexpr size_t replay_steps_per_byte = 64;
inline constexpr size_t grants = 500'000;
inline constexpr size_t kdl_parts = size_t{8} << 20;  // nodes, names, values and comments in one file
inline constexpr int kdl_depth = 64;
inline constexpr int inherit_depth = 16;
inline constexpr int json_depth = 64;
inline constexpr size_t mcp_message_bytes = size_t{8} << 20;
inline constexpr size_t editor_message_bytes = size_t{64} << 20;

}  // namespace guard::limits
