public_includes += include_directories('include')
install_subdir('include/perfdata', install_dir: get_option('includedir'))

library_sources += files(
  'c_api.cpp',
  'c_api_heaps.cpp',
  'c_api_scopes.cpp',
  'causes.cpp',
  'collector.cpp',
  'collector_state.cpp',
  'collector_totals.cpp',
  'cpu_group_state.cpp',
  'cpu_groups.cpp',
  'gc_monitor.cpp',
  'heap.cpp',
  'heap_sizes.cpp',
  'heap_state.cpp',
  'identity.cpp',
  'ledger.cpp',
  'monitor_state.cpp',
  'named_threads.cpp',
  'pause_log.cpp',
  'readings.cpp',
  'spaces.cpp',
  'timeline.cpp',
)
