report_dep = declare_dependency(dependencies: [checks_dep])
