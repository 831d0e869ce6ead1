pdstat_sources += files('pause_lengths.cpp', 'published.cpp', 'spaces.cpp')
