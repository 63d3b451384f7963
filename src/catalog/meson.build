catalog_dep = declare_dependency(dependencies: [sql_dep, ddl_dep])
