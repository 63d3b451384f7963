manifest_schema = files('manifest.fbs')
manifest_header = custom_target(
  input: manifest_schema,
  output: 'manifest_generated.h',
  command: [find_program('flatc'), '--cpp', '--scoped-enums', '-o', '@OUTDIR@', '@INPUT@'],
)
install_data(manifest_schema, install_dir: get_option('datadir') / 'guardc')

manifest_deps = [base_dep, dependency('libsodium')]
manifest_lib = static_library(
  'manifest',
  files('contents.cpp', 'manifest.cpp', 'result_keys.cpp'),
  manifest_header,
  dependencies: manifest_deps,
)
manifest_dep = declare_dependency(link_with: manifest_lib, sources: manifest_header, dependencies: manifest_deps)
