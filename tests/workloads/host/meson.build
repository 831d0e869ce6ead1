host_main = static_library('host_main', 'host.cpp', include_directories: source_root)
executable(
  'api_host', 'api_subject.cpp',
  link_with: host_main, dependencies: [perfdata_shared_dep, dependency('dl')], include_directories: source_root,
)
executable('exit_race', 'exit_race.cpp', dependencies: perfdata_static_dep)
executable('sandbox', 'sandbox.cpp', include_directories: source_root)
executable(
  'built_for_0_1_0', 'built_for_0_1_0.cpp',
  include_directories: include_directories('../../data/release-0.1.0/include', is_system: true),
  link_with: libraries.get_shared_lib(), dependencies: threads,
)

# These replace malloc or stop threads by signal, which the sanitizers' runtimes do not bear.
if not sanitized
  executable('hook_purity', 'hook_purity.cpp', dependencies: [perfdata_shared_dep, dependency('dl')])
  shared_module('jni_guest', 'jni_guest.cpp', dependencies: perfdata_shared_dep)
  if build_tools
    shared_module('hold_at_exit', 'hold_at_exit.cpp')
    libgc = dependency('bdw-gc', include_type: 'system')
    executable(
      'libgc_host', 'libgc_subject.cpp',
      link_with: host_main, dependencies: [libgc, threads, dependency('dl')], include_directories: source_root,
    )
    executable('late_libgc', 'late_libgc.cpp', dependencies: dependency('dl'))
    shared_module('libgc_plugin', 'libgc_plugin.cpp', dependencies: libgc)
  endif
endif
