project(
  'guardc',
  'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: [
    'cpp_std=c++20',
    'buildtype=release',
    'warning_level=3',
    'b_ndebug=if-release',
    'b_staticpic=false',
    'b_pie=false',
    # Each library is one translation unit, which more than halves a clean build and a run of clang-tidy. So the names
    # in a folder's anonymous namespaces must differ. For quicker rebuilds, configure with -Dunity=off.
    'unity=on',
    'unity_size=100',
  ],
)

cpp = meson.get_compiler('cpp')
# Designated initializers leave the other members at their defaults on purpose.
add_project_arguments('-Wno-missing-field-initializers', language: 'cpp')
# Optimizing, GCC 12 sees an overlap in `"text" + std::string` that is not there (its bug 105329).
if cpp.get_id() == 'gcc' and cpp.version().version_compare('< 13') and get_option('optimization') in ['2', '3']
  add_project_arguments('-Wno-restrict', language: 'cpp')
endif

# Every include names its file from the project's root.
root_dep = declare_dependency(include_directories: '.')
fmt_dep = dependency('fmt')
simdjson_dep = dependency('simdjson')
json_dep = dependency('nlohmann_json')
cli11_dep = dependency('CLI11')
sqlite3_dep = dependency('sqlite3')

subdir('src/base')
subdir('src/manifest')

# The compiler: text -> guardfile -> SQL tree -> reach -> checks -> manifest.
subdir('src/model')
subdir('grammar/kdl')
subdir('grammar/guardfile')
subdir('grammar/sql')
subdir('src/catalog')
subdir('src/resolve')
subdir('checks')
subdir('src/compile')
subdir('src/report')
subdir('src/audit')
subdir('src/lsp')
subdir('src/guardc')
guardc = executable(
  'guardc',
  link_whole: guardc_lib,
  dependencies: guardc_deps,
  # Loading shared libraries would take longer than checking a small file.
  link_args: get_option('prefer_static') ? ['-static'] : [],
  install: true,
)

# The runtime: manifest -> driver. It sees nothing of the compiler.
subdir('src/runtime')
subdir('src/drivers')
subdir('src/guardrun')
guardrun = executable('guardrun', guardrun_sources, kwargs: guardrun_settings)
foreach name, settings : guardrun_modules
  shared_module('guardrun-' + name, kwargs: settings)
endforeach

subdir('man')
subdir('tests')
