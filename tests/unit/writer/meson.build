executable(
  'writer_test',
  'c_api_test.cpp', 'consistency_test.cpp', 'cpu_time_test.cpp', 'heaps_test.cpp', 'histogram_test.cpp', 'hooks_test.cpp',
  'ledger_test.cpp', 'pause_log_test.cpp', 'region_test.cpp', 'values_test.cpp', 'workers_test.cpp',
  rapidcheck.found() ? ['round_trip_test.cpp'] : [],
  dependencies: [doctest_main, rapidcheck],
)
