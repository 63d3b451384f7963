guardc_sources = files(
  'audit_input.cpp',
  'check_command.cpp',
  'command.cpp',
  'compile_command.cpp',
  'completions_command.cpp',
  'decide_command.cpp',
  'diff_command.cpp',
  'explain_command.cpp',
  'fix.cpp',
  'ignore_rules.cpp',
  'init_command.cpp',
  'inspect_command.cpp',
  'main.cpp',
  'role_command.cpp',
  'starter.cpp',
  'walk.cpp',
)
guardc_deps = [compile_dep, report_dep, audit_dep, lsp_dep, simdjson_dep]
guardc_lib = static_library('guardc', guardc_sources, cpp_args: version_args, dependencies: [guardc_deps, cli11_dep])
