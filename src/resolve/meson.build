resolve_dep = declare_dependency(dependencies: [sql_dep, model_dep])
