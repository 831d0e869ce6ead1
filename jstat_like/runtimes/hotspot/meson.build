pdstat_sources += files(
  'allocation.cpp', 'gc_traits.cpp', 'heap_history.cpp', 'heap_pools.cpp', 'hotspot.cpp', 'java_names.cpp',
  'live_sizes.cpp', 'metadata_pools.cpp', 'pause_tracker.cpp', 'stops.cpp', 'thread_roles.cpp', 'vm_fields.cpp',
)
