#include "src/guardrun/modules.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <filesystem>

#include "src/drivers/sqlite/connection.h"

namespace guard {
namespace {

std::filesystem::path module_path(std::string_view name) {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(fmt::format("guardrun-{}.so", name));
}

template <class Entry>
tl::expected<Entry, std::string> load(std::string_view name) {
  void* module = ::dlopen(module_path(name).c_str(), RTLD_NOW | RTLD_LOCAL);
  const void* entry = module == nullptr ? nullptr : ::dlsym(module, "guard_module");
  if (entry == nullptr) return tl::unexpected<std::string>(::dlerror());
  return *static_cast<const Entry*>(entry);
}

}  // namespace

tl::expected<Driver, std::string> load_driver(Dialect dialect) {
  if (dialect == Dialect::Sqlite) return sqlite_driver::driver;
  const std::string_view wanted = dialect == Dialect::Postgres ? "postgres" : "mysql";
  return load<Driver>(wanted).map_error([&](const std::string& reason) {
    std::string present = "sqlite";
    for (const std::string_view name : {"mysql", "postgres"}) {
      if (load<Driver>(name)) present += fmt::format(", {}", name);
    }
    return fmt::format("the manifest is for {}, and the {} driver is missing (drivers present: {}): {}",
                       name_of(dialect), wanted, present, reason);
  });
}

tl::expected<HttpTransport, std::string> load_http_transport() {
  return load<HttpTransport>("http").map_error(
      [](const std::string& reason) { return "--http needs the http module, which is missing: " + reason; });
}

}  // namespace guard
