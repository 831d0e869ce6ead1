pdstat_sources += files('codec.cpp', 'json_tree.cpp', 'rounding.cpp')
pdstat_dependencies += dependency('RapidJSON', include_type: 'system')
