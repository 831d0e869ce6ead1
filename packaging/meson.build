# Both files find the installation from their own place in it, so it can be moved.
prefix = get_option('prefix')
libdir = prefix / get_option('libdir')

# The way from one absolute directory to another.
relative_path = [find_program('realpath'), '--canonicalize-missing', '--no-symlinks', '--relative-to']

package_data = {
  'version': meson.project_version(),
  'libdir_to_includedir': run_command(
    relative_path, libdir, prefix / get_option('includedir'), check: true,
  ).stdout().strip(),
}
configure_file(
  input: 'perfdata.pc.in', output: 'perfdata.pc', configuration: package_data,
  install_dir: get_option('libdir') / 'pkgconfig',
)
foreach name : ['perfdata-config.cmake', 'perfdata-config-version.cmake']
  configure_file(
    input: name + '.in', output: name, configuration: package_data,
    install_dir: get_option('libdir') / 'cmake/perfdata',
  )
endforeach
