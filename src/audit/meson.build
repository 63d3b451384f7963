audit_dep = declare_dependency(dependencies: [compile_dep, manifest_dep])
