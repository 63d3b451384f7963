compile_sources = files(
  'analyze.cpp',
  'waivers.cpp',
)
compile_deps = [base_dep, guardfile_dep, catalog_dep, resolve_dep, checks_dep, manifest_dep]
compile_lib = static_library('compile', compile_sources, dependencies: compile_deps)
compile_dep = declare_dependency(link_with: compile_lib, dependencies: compile_deps)
