pdstat_sources += files(
  'csv.cpp', 'json.cpp', 'output.cpp', 'process_name.cpp', 'sampling.cpp', 'schedule.cpp',
  'target.cpp', 'text.cpp', 'vmid.cpp',
)
