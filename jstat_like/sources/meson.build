pdstat_sources += files(
  'further_figures.cpp', 'guard.cpp', 'host_source.cpp', 'memory_budget.cpp',
  'pacer.cpp', 'process_probe.cpp', 'program.cpp', 'region_stream.cpp',
  'region_warnings.cpp', 'target_source.cpp', 'target_word.cpp',
  'kernel/cgroup_location.cpp', 'kernel/cgroup_meter.cpp', 'kernel/cgroup_names.cpp', 'kernel/host_readings.cpp',
  'kernel/kernel_meter.cpp', 'kernel/wait_meter.cpp',
)
subdir('recording')
