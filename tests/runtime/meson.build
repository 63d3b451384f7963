test(
  'runtime',
  executable(
    'runtime_test',
    files('dsn_test.cpp', 'limits_test.cpp', 'scrubber_test.cpp'),
    dependencies: [runtime_dep, drivers_dep, json_dep, gtest_dep],
  ),
)
