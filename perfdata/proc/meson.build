library_sources += files('threads.cpp')
