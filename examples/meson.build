executable('runtime', 'runtime.cpp', dependencies: perfdata_static_dep)

# A module takes Mono's functions from the program that loads it, so it needs only the headers.
mono_headers = dependency(meson.is_cross_build() ? '' : 'mono-2', required: false, include_type: 'system')
if mono_headers.found()
  mono_headers = mono_headers.partial_dependency(includes: true, compile_args: true)
  shared_module('mono-profiler-perfdata', 'mono/profiler.c', dependencies: [perfdata_shared_dep, mono_headers])
endif
