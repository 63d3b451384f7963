restate_lib = static_library('restate', 'restate.cpp', dependencies: [sqlite_dep, mysql_dep])
restate_dep = declare_dependency(link_with: restate_lib, dependencies: [sqlite_dep, mysql_dep])

# test_reading.py runs it.
executable('restate', 'restate_main.cpp', dependencies: restate_dep)
test('descent', executable('descent_test', 'descent_test.cpp', 'script_test.cpp', dependencies: [restate_dep, gtest_dep]))
