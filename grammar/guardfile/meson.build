guardfile_dep = declare_dependency(dependencies: [kdl_dep, model_dep])
