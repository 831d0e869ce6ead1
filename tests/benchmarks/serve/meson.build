executable(
  'prometheus_cpp_scrape', 'prometheus_cpp_scrape.cpp',
  dependencies: dependency('prometheus-cpp-core', include_type: 'system'),
)
executable('only_reads', 'only_reads.cpp', dependencies: perfdata_internal)
