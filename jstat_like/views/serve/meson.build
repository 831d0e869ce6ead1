pdstat_sources += files(
  'connection.cpp', 'exporter.cpp', 'exposition.cpp', 'families.cpp', 'own_counters.cpp', 'process_series.cpp',
  'serve.cpp',
)
