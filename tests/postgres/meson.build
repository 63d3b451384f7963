test(
  'postgres',
  executable(
    'postgres_test',
    'query_test.cpp',
    'raw_tree_test.cpp',
    'script_test.cpp',
    'sketch.cpp',
    cpp_args: testdata_args,
    dependencies: [ddl_dep, fmt_dep, gtest_dep, pg_query_dep, simdjson_dep],
  ),
)
