builtins_lib = static_library('builtins', files('builtins.cpp'), dependencies: [base_dep])
builtins_dep = declare_dependency(link_with: builtins_lib, dependencies: [base_dep])
