pdstat_sources += files('pauses.cpp')
