# In a unity build, writer.cpp must be the first to include perfdata.h, whose inline functions it defines.
library_sources = files('writer.cpp', 'boundary.cpp', 'histogram.cpp', 'reader.cpp') + library_sources
