fuzz_deps = [compile_dep, report_dep, audit_dep, lsp_dep, runtime_dep, drivers_dep, simdjson_dep, dependency('libsodium')]
fuzz_lib = static_library(
  'fuzz',
  'compiler_targets.cpp',
  'fuzzer.cpp',
  'runtime_targets.cpp',
  cpp_args: testdata_args,
  dependencies: fuzz_deps,
)
test(
  'fuzz',
  executable('kept_test', 'kept_test.cpp', cpp_args: testdata_args, link_with: fuzz_lib, dependencies: [fuzz_deps, gtest_dep]),
)
if '-fsanitize=fuzzer-no-link' in get_option('cpp_args')
  fuzzer_link_args = ['-fsanitize=fuzzer', '-Wl,--undefined=LLVMFuzzerTestOneInput']
  executable('fuzzer', link_with: fuzz_lib, link_args: fuzzer_link_args, dependencies: fuzz_deps)
endif
