executable('fleet', 'fleet.cpp', dependencies: perfdata_internal)
subdir('host')
if mono_headers.found()
  shared_module('mono-profiler-clock', 'mono_collecting_clock.c', dependencies: mono_headers)
endif
