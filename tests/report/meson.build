test('report', executable('report_test', 'report_test.cpp', dependencies: [report_dep, gtest_dep]))
