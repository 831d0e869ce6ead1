pdstat_sources += files('pause_summary.cpp', 'rates.cpp', 'saturation.cpp')
