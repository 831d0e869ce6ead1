pdstat_sources += files(
  'collector.cpp', 'host_model.cpp', 'jvm_threads.cpp', 'memory.cpp', 'pauses.cpp', 'process_model.cpp',
  'ratios.cpp', 'thread_roles.cpp',
)
