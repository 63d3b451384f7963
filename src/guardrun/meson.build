# The targets stand in the top-level meson.build, which puts them at the top of the build folder.

# The program is installed beside its modules, with a link to it in bindir.
guardrun_dir = get_option('libexecdir') / 'guardc'
from_bindir = get_option('prefix')
if not get_option('bindir').startswith('/')
  from_bindir = ''
  foreach level : get_option('bindir').split('/')
    from_bindir += '../'
  endforeach
endif
install_symlink('guardrun', install_dir: get_option('bindir'), pointing_to: from_bindir / guardrun_dir / 'guardrun')

guardrun_sources = files(
  'commands.cpp',
  'line_reader.cpp',
  'main.cpp',
  'modules.cpp',
  'stdio_transport.cpp',
  'stop_signal.cpp',
)
guardrun_settings = {
  'cpp_args': '-DGUARD_VERSION="@0@"'.format(meson.project_version()),
  'dependencies': [runtime_dep, drivers_dep, cli11_dep],
  'export_dynamic': true,
  'install': true,
  'install_dir': guardrun_dir,
}

# A module is built where its libraries are found. It takes the project's own code from the program that loads it.
http_module = {
  'sources': files('http_channel.cpp', 'http_transport.cpp'),
  'libraries': [dependency('cpp-httplib', static: false, required: false), dependency('libsodium', static: false)],
}
module_headers = manifest_dep.partial_dependency(compile_args: true, includes: true, sources: true)
guardrun_modules = {}
foreach name, module : driver_modules + {'http': http_module}
  summary(name, module['libraries'][0].found(), section: 'guardrun modules')
  if module['libraries'][0].found()
    guardrun_modules += {
      name: {
        'sources': module['sources'],
        'dependencies': [module['libraries'], module_headers, dependency('fmt', static: false)],
        'name_prefix': '',
        'install': true,
        'install_dir': guardrun_dir,
      },
    }
  endif
endforeach
