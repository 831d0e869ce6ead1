pdstat_sources += files(
  'allocation.cpp', 'gc_traits.cpp', 'heap_history.cpp', 'hotspot.cpp', 'java_names.cpp', 'live_sizes.cpp',
  'pause_tracker.cpp', 'pools.cpp', 'stops.cpp', 'thread_roles.cpp', 'vm_fields.cpp',
)
