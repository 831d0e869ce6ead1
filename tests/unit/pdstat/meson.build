executable('pdstat_test', 'command_line.cpp', 'text.cpp', dependencies: [doctest_main, pdstat_internal])
