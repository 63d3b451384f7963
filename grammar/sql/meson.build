subdir('tree')
subdir('builtins')
subdir('postgres')
subdir('descent')
subdir('sqlite')
subdir('mysql')
subdir('ddl')

sql_dep = declare_dependency(dependencies: [builtins_dep, postgres_dep, sqlite_dep, mysql_dep])
