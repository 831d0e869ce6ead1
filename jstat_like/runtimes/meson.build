pdstat_sources += files(
  'application_counters.cpp', 'follow_pace.cpp', 'launch_names.cpp', 'pause_queue.cpp', 'process_memory.cpp',
  'region_figures.cpp', 'runtime.cpp', 'space_sizes.cpp', 'thread_groups.cpp',
)
subdir('dotnet')
subdir('hotspot')
subdir('native_image')
subdir('published')
