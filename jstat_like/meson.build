cli11 = dependency('CLI11', include_type: 'system')
json = dependency('nlohmann_json', include_type: 'system')

# Each folder adds to these lists. The sources go into a library that the unit tests link too.
pdstat_sources = []
pdstat_dependencies = [perfdata_internal, boost, json]
subdir('common')
subdir('analysis')
subdir('runtimes')
subdir('sources')
subdir('counters')
subdir('views')
subdir('run')

pdstat_internal = declare_dependency(
  link_with: static_library('pdstat', pdstat_sources, dependencies: pdstat_dependencies, pic: false),
  dependencies: pdstat_dependencies,
)
subdir('cli')

executable(
  'pdstat', pdstat_main_sources,
  dependencies: [pdstat_internal, cli11],
  link_args: pdstat_link_args,
  install: true,
)
