public_includes += include_directories('include')
install_subdir('include/perfdata', install_dir: get_option('includedir'))

library_sources += files(
  'c_api.cpp',
  'causes.cpp',
  'collector.cpp',
  'collector_state.cpp',
  'cpu_groups.cpp',
  'gc_monitor.cpp',
  'heap.cpp',
  'identity.cpp',
  'ledger.cpp',
  'timeline.cpp',
)
