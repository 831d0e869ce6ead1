library_sources += files('indexer.cpp', 'sampler.cpp', 'snapshot.cpp', 'tick_age.cpp')
