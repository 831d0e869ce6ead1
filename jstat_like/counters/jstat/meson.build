pdstat_sources += files(
  'arguments.cpp', 'columns.cpp', 'counter_modes.cpp', 'formula.cpp', 'jstat.cpp', 'name_pattern.cpp',
  'options_file.cpp', 'rows.cpp',
)
pdstat_dependencies += declare_dependency(
  dependencies: dependency('libpcre2-8', static: pdstat_is_static, include_type: 'system'),
  compile_args: '-DPCRE2_CODE_UNIT_WIDTH=8',
)
