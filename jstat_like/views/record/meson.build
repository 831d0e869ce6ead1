pdstat_sources += files('record.cpp')
