executable('fleet', 'fleet.cpp', dependencies: perfdata_internal)
shared_module('rename_threads', 'rename_threads.c', override_options: ['b_sanitize=none'])
if build_tools
  executable('live_and_recorded', 'live_and_recorded.cpp', dependencies: pdstat_internal)
endif
subdir('host')
if mono_headers.found()
  shared_module('mono-profiler-clock', 'mono_collecting_clock.c', dependencies: mono_headers)
endif
