scdoc = find_program('scdoc')
foreach page : [
  'guardc.1',
  'guardrun.1',
]
  custom_target(
    input: page + '.scd',
    output: page,
    command: scdoc,
    feed: true,
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endforeach

generate = executable('generate', 'generate.cpp', cpp_args: version_args, dependencies: [checks_dep, guardfile_dep])
foreach page : ['guardfile.5', 'guardc-rules.7']
  custom_target(
    output: page,
    command: [generate, page],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man' + page.split('.')[1],
  )
endforeach

foreach shell, path : {
  'bash': ['bash-completion/completions', 'guardc'],
  'zsh': ['zsh/site-functions', '_guardc'],
  'fish': ['fish/vendor_completions.d', 'guardc.fish'],
}
  custom_target(
    shell + '-completions',
    output: path[1],
    command: [guardc, 'completions', shell],
    capture: true,
    install: true,
    install_dir: get_option('datadir') / path[0],
  )
endforeach

install_data('../LICENSE', install_dir: get_option('datadir') / 'doc/guardc')
