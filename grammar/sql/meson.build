subdir('tree')
subdir('builtins')
subdir('postgres')
subdir('descent')
subdir('sqlite')
subdir('mysql')
subdir('ddl')

sql_deps = [builtins_dep, postgres_dep, sqlite_dep, mysql_dep]
sql_lib = static_library('sql', files('front_end.cpp'), dependencies: sql_deps)
sql_dep = declare_dependency(link_with: sql_lib, dependencies: sql_deps)
