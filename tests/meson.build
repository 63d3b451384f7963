gtest_dep = dependency('gtest_main', required: get_option('tests'))
if not gtest_dep.found()
  subdir_done()
endif

testdata_args = ['-DGUARD_TESTDATA="@0@"'.format(meson.project_source_root() / 'testdata')]

subdir('base')
subdir('language')
subdir('postgres')
subdir('descent')
subdir('builtins')
subdir('catalog')
subdir('resolve')
subdir('report')
subdir('manifest')
subdir('runtime')
subdir('fuzz')
