library_sources += files('boundary.cpp', 'reader.cpp', 'writer.cpp')
