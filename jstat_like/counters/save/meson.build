pdstat_sources += files('save.cpp')
