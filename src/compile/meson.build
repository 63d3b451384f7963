compile_dep = declare_dependency(dependencies: [guardfile_dep, catalog_dep, resolve_dep, checks_dep])
