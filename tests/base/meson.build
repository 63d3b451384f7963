test('base', executable('base_test', 'base_test.cpp', dependencies: [base_dep, gtest_dep]))
