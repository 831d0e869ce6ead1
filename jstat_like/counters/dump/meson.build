pdstat_sources += files('dump.cpp')
