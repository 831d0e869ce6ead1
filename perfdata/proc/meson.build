library_sources += files('threads.cpp')
library_sources += files('maps.cpp', 'process.cpp')
library_sources += files('thread_census.cpp')
