# SQLite's driver, and all of the others that needs no client library.
drivers_lib = static_library(
  'drivers',
  files(
    'driver.cpp',
    'dsn_text.cpp',
    'failure.cpp',
    'hex.cpp',
    'mysql/dsn.cpp',
    'mysql/grants.cpp',
    'postgres/dsn.cpp',
    'sqlite/connection.cpp',
    'sqlite/dsn.cpp',
    'sqlite/errors.cpp',
    'waiting_line.cpp',
  ),
  cpp_args: '-DSQLITE_ENABLE_PREUPDATE_HOOK',
  dependencies: [manifest_dep, sqlite3_dep],
)
# Whole, because the modules call into it.
drivers_dep = declare_dependency(link_whole: drivers_lib, dependencies: [manifest_dep, sqlite3_dep])

driver_modules = {
  'postgres': {
    'sources': files(
      'postgres/connection.cpp',
      'postgres/credential.cpp',
      'postgres/errors.cpp',
      'postgres/prepare.cpp',
      'postgres/probes.cpp',
      'postgres/session.cpp',
      'postgres/values.cpp',
    ),
    'libraries': [dependency('libpq', version: '>= 14', static: false, required: false)],
  },
  'mysql': {
    'sources': files(
      'mysql/connection.cpp',
      'mysql/errors.cpp',
      'mysql/rollback.cpp',
      'mysql/row_reader.cpp',
      'mysql/session.cpp',
    ),
    'libraries': [dependency('libmariadb', version: '>= 3.1.8', static: false, required: false)],
  },
}
