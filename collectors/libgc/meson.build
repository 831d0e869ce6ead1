libgc_headers = dependency('bdw-gc', include_type: 'system').partial_dependency(includes: true)
preload_exports = meson.current_source_dir() / 'exports.map'

preload = shared_library(
  'perfdata-libgc', 'libgc.cpp', 'observer.cpp', 'preload.cpp',
  dependencies: [perfdata_internal, libgc_headers, dependency('dl')],
  # It brings no C++ runtime into its host, and so cannot clash with the host's own.
  link_args: ['-Wl,--version-script=' + preload_exports, '-Wl,--gc-sections']
    + (sanitized ? [] : ['-static-libstdc++', '-static-libgcc']),
  link_depends: preload_exports,
  install: true,
  install_dir: preload_directory,
)
