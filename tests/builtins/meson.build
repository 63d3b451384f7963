test('builtins', executable('builtins_test', 'builtins_test.cpp', dependencies: [builtins_dep, gtest_dep]))
