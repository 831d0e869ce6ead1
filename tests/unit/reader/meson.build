executable(
  'reader_test', 'finder.cpp', 'proc.cpp', 'sampler.cpp', 'snapshot.cpp',
  rapidcheck.found() ? 'properties.cpp' : [],
  dependencies: [doctest_main, rapidcheck, cpp.find_library('dl', required: false)],
  override_options: compile_quickly,
)
