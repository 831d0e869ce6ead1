libgc_headers = headers_of['libgc']
observer_exports = meson.current_source_dir() / 'observer.map'
preload_exports = meson.current_source_dir() / 'preload.map'

observer_module = shared_library(
  'perfdata-libgc-observer', 'markers.cpp', 'module.cpp', 'observer.cpp',
  dependencies: [perfdata_internal, libgc_headers],
  # It brings no C++ runtime into its host, and so cannot clash with the host's own.
  link_args: ['-Wl,--version-script=' + observer_exports, '-Wl,--gc-sections']
    + (sanitized ? [] : ['-static-libstdc++', '-static-libgcc']),
  link_depends: observer_exports,
  install: true,
  install_dir: preload_directory,
)

# Linking the C library would tie each of its symbols to the builder's version, and a program with an older one
# would not start. Before glibc 2.34, dlsym is in libdl.
preload_compile_arguments = [
  '-fno-exceptions', '-fno-sanitize=all', '-fno-stack-protector', '-U_FORTIFY_SOURCE', '-U_GLIBCXX_ASSERTIONS',
]
preload_link_arguments = ['-nostdlib', '-Wl,--no-as-needed', '-l:libdl.so.2', '-lgcc']
preload_overrides = ['b_lundef=false', 'b_sanitize=none', 'b_coverage=false']

preload = shared_library(
  'perfdata-libgc', 'preload.cpp',
  include_directories: source_root,
  dependencies: libgc_headers,
  cpp_args: preload_compile_arguments,
  link_args: [preload_link_arguments, '-Wl,--version-script=' + preload_exports],
  link_depends: [preload_exports, observer_module],
  override_options: preload_overrides,
  install: true,
  install_dir: preload_directory,
)
