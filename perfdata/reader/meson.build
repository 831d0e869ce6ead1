library_sources += files('indexer.cpp', 'sampler.cpp', 'snapshot.cpp')
