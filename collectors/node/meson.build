node_exports = meson.current_source_dir() / 'exports.map'

node_addon = shared_module(
  'perfdata', 'addon.cpp', 'isolate_observer.cpp', 'process_observer.cpp', 'v8.cpp',
  name_prefix: '',
  name_suffix: 'node',
  include_directories: source_root,
  dependencies: [perfdata_static_dep, dependency('dl')],
  # nodelete: Node.js unloads an addon when a worker ends, and our thread would be left without its code.
  link_args: ['-Wl,--version-script=' + node_exports, '-Wl,--gc-sections', '-Wl,-z,nodelete']
    + (sanitized ? [] : ['-static-libstdc++', '-static-libgcc']),
  link_depends: node_exports,
  install: true,
  install_dir: preload_directory,
)

node_loader = import('fs').copyfile('register.cjs', install: true, install_dir: preload_directory)

# It is linked as the libgc preload is, so that it starts on any C library.
node_preload = shared_library(
  'perfdata-node', 'preload.cpp',
  cpp_args: preload_compile_arguments,
  link_args: preload_link_arguments,
  link_depends: [node_addon, node_loader],
  override_options: preload_overrides,
  install: true,
  install_dir: preload_directory,
)
