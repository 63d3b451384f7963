ddl_dep = declare_dependency(dependencies: [postgres_dep, sqlite_dep, mysql_dep])
