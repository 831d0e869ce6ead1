cli11 = dependency('CLI11', include_type: 'system')
json = dependency('nlohmann_json', include_type: 'system')

# The sanitizers' runtimes cannot be linked statically.
pdstat_is_static = not sanitized and get_option('pdstat') != 'dynamic'
if pdstat_is_static
  not_static = cpp.links('int main() { throw 0; }', args: '-static') ? [] : ['glibc or libstdc++']
  foreach name : not_static.length() > 0 ? [] : ['ncursesw', 'zlib', 'libzstd', 'libpcre2-8', 'capstone']
    # If one is missing altogether, the folder that needs it says so.
    candidate = dependency(name, static: true, required: false)
    if candidate.found() and not cpp.links('int main() {}', args: '-static', dependencies: candidate)
      not_static += name
    endif
  endforeach
  pdstat_is_static = not_static.length() == 0
  lack = 'this system has no static library of ' + ', '.join(not_static)
  if not pdstat_is_static and get_option('pdstat') == 'static'
    error('pdstat cannot be linked statically: ' + lack)
  elif not pdstat_is_static
    warning('pdstat is linked dynamically, and will run only on systems like this one: ' + lack)
  endif
endif

# Each folder adds to these lists. The sources go into a library that the unit tests link too.
pdstat_sources = []
pdstat_dependencies = [perfdata_internal, boost, json]
subdir('common')
subdir('sample')
subdir('analysis')
subdir('runtimes')
subdir('sources')
subdir('counters')
subdir('views')
subdir('run')

pdstat_internal = declare_dependency(
  link_with: static_library('pdstat', pdstat_sources, dependencies: pdstat_dependencies, pic: false),
  dependencies: pdstat_dependencies,
)
subdir('cli')

executable(
  'pdstat', pdstat_main_sources,
  dependencies: [pdstat_internal, cli11],
  cpp_args: sanitized ? '-DPDSTAT_SANITIZED' : [],
  link_args: pdstat_link_args,
  install: true,
)
