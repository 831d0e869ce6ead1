pdstat_sources += files('heap.cpp')
