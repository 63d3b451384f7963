lsp_dep = declare_dependency(dependencies: [compile_dep])
