pdstat_sources += files(
  'arguments.cpp', 'columns.cpp', 'counter_modes.cpp', 'formula.cpp', 'jstat.cpp', 'name_pattern.cpp',
  'options_file.cpp', 'rows.cpp',
)
