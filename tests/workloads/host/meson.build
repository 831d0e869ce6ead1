host_main = static_library('host_main', 'host.cpp', include_directories: source_root)
executable(
  'api_host', 'api_subject.cpp',
  link_with: host_main, dependencies: perfdata_shared_dep, include_directories: source_root,
)
executable('exit_race', 'exit_race.cpp', dependencies: perfdata_static_dep)

# These replace malloc or stop threads by signal, which the sanitizers' runtimes do not bear.
if not sanitized
  executable('hook_purity', 'hook_purity.cpp', dependencies: [perfdata_shared_dep, dependency('dl')])
  if build_tools
    libgc = dependency('bdw-gc', include_type: 'system')
    executable(
      'libgc_host', 'libgc_subject.cpp',
      link_with: host_main, dependencies: [libgc, threads], include_directories: source_root,
    )
    executable('late_libgc', 'late_libgc.cpp', dependencies: dependency('dl'))
    shared_module('libgc_plugin', 'libgc_plugin.cpp', dependencies: libgc)
  endif
endif
