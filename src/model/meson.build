model_lib = static_library('model', files('policy_set.cpp', 'reach.cpp'), dependencies: base_dep)
model_dep = declare_dependency(link_with: model_lib, dependencies: base_dep)
