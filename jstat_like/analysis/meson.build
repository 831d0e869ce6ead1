pdstat_sources += files('fair_share.cpp', 'pause_summary.cpp', 'rates.cpp', 'saturation.cpp')
