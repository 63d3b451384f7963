sqlite_dep = declare_dependency(dependencies: [descent_dep])
