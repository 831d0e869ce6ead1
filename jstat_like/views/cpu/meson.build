pdstat_sources += files('cpu.cpp')
