pdstat_sources += files('ps.cpp')
