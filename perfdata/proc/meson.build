library_sources += files('threads.cpp')
library_sources += files('maps.cpp', 'process.cpp')
library_sources += files('cgroup.cpp', 'thread_census.cpp')
