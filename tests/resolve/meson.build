test('policy', executable('policy_set_test', 'policy_set_test.cpp', dependencies: [model_dep, gtest_dep]))
