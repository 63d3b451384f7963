runtime_dep = declare_dependency(dependencies: [manifest_dep])
