version_args = ['-DGUARD_VERSION="@0@"'.format(meson.project_version())]
report_lib = static_library(
  'report',
  files('excerpts.cpp', 'positions.cpp', 'printable.cpp', 'report.cpp'),
  files('github.cpp', 'human.cpp', 'json.cpp', 'sarif.cpp', 'short.cpp'),
  cpp_args: version_args,
  dependencies: [base_dep, checks_dep, guardfile_dep],
)
report_dep = declare_dependency(link_with: report_lib, dependencies: [base_dep, checks_dep, guardfile_dep])
