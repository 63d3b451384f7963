#include "src/catalog/sqlite_file.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <memory>

#include "grammar/sql/sqlite/library.h"

namespace guard::catalog {
namespace {

constexpr std::string_view magic{"SQLite format 3\0", 16};
constexpr size_t read_version_offset = 19;

using Header = std::array<char, read_version_offset + 1>;

Header read_header(const std::string& path) {
  Header header{};
  // Reading a pipe here would use up its start.
  struct stat status{};
  const int descriptor =
      ::stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) ? ::open(path.c_str(), O_RDONLY | O_CLOEXEC) : -1;
  if (descriptor < 0) return header;
  if (::read(descriptor, header.data(), header.size()) < 0) header = {};
  ::close(descriptor);
  return header;
}

std::string uri_of(const std::string& path) {
  std::error_code error;
  const std::string real = std::filesystem::canonical(path, error);
  std::string uri = "file:";
  for (const char c : real) uri += c == '%' ? "%25" : c == '?' ? "%3f" : c == '#' ? "%23" : std::string(1, c);
  // Even a reader would create the log of a WAL database. With no log, the file holds everything.
  const bool wal = read_header(path)[read_version_offset] == 2;
  return uri + (wal && !std::filesystem::exists(real + "-wal", error) ? "?immutable=1" : "");
}

}  // namespace

bool is_sqlite_database(const std::string& path) {
  return std::string_view(read_header(path).data(), magic.size()) == magic;
}

tl::expected<std::string, std::string> sqlite_schema_text(const std::string& path) {
  sql::sqlite::configure_library();
  sqlite3* handle = nullptr;
  const int opened = sqlite3_open_v2(uri_of(path).c_str(), &handle, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, nullptr);
  const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database(handle, sqlite3_close);
  if (opened != SQLITE_OK) return tl::unexpected(sqlite3_errstr(opened));
  constexpr int patience_ms = 2000;
  sqlite3_busy_timeout(handle, patience_ms);

  std::string text;
  const auto add_row = [](void* into, int, char** values, char**) {
    // On a line of its own, since the statement may end in a comment.
    static_cast<std::string*>(into)->append(values[0]).append("\n;\n");
    return 0;
  };
  const char* query = "SELECT sql FROM sqlite_master WHERE sql NOTNULL ORDER BY type <> 'table', rowid";
  if (sqlite3_exec(handle, query, add_row, &text, nullptr) != SQLITE_OK) return tl::unexpected(sqlite3_errmsg(handle));
  return text;
}

}  // namespace guard::catalog
