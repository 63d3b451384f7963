postgres_dep = declare_dependency(dependencies: [tree_dep])
