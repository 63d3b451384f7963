compile_sources = files(
  'analyze.cpp',
  'bare_names.cpp',
  'freeze.cpp',
  'freeze_builder.cpp',
  'freeze_exposed.cpp',
  'freeze_json_schemas.cpp',
  'freeze_params.cpp',
  'freeze_privileges.cpp',
  'freeze_reach.cpp',
  'freeze_refusals.cpp',
  'freeze_tools.cpp',
  'json_writer.cpp',
  'mariadb_demands.cpp',
  'waivers.cpp',
)
compile_deps = [base_dep, guardfile_dep, catalog_dep, resolve_dep, checks_dep, manifest_dep, json_dep]
compile_lib = static_library('compile', compile_sources, dependencies: compile_deps)
compile_dep = declare_dependency(link_with: compile_lib, dependencies: compile_deps)
