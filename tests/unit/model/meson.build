executable(
  'model_test', 'cgroup.cpp', 'figures.cpp', 'series.cpp', 'threads.cpp',
  dependencies: [doctest_main, pdstat_internal],
)
