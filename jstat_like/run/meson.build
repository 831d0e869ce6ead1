to_installed_preload = run_command(
  relative_path, get_option('prefix') / get_option('bindir'), get_option('prefix') / preload_directory,
  check: true,
).stdout().strip()

configure_file(
  output: 'preload_directories.hpp',
  configuration: {
    'INSTALLED_PRELOAD_DIRECTORY': '"@0@"'.format(to_installed_preload),
  },
)
pdstat_sources += files('run.cpp')
