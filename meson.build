project(
  'perfdata', 'cpp', 'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  # Without dpkg-dev, Meson would choose lib64, where Debian's pkg-config and loader do not look.
  default_options: ['buildtype=release', 'warning_level=3', 'libdir=lib'],
)

cpp = meson.get_compiler('cpp')
if not cpp.compiles('#include <version>\nstatic_assert(_GLIBCXX_RELEASE >= 16);', name: 'C++ library of GCC 16')
  error('perfdata needs GCC 16 or later, or Clang with its C++ library; see docs/building.md')
endif
# Meson 1.0 knows neither standard. As arguments they also override those of a parent project.
add_project_arguments('--std=c++23', language: 'cpp')
add_project_arguments('--std=c23', language: 'c')
add_project_arguments(
  cpp.get_supported_arguments(
    '-Wconversion', '-Wold-style-cast', '-Wnon-virtual-dtor',
    # In a unity build, a variable would seem to shadow the constants of other files.
    get_option('unity') == 'off' ? '-Wshadow' : '-Wshadow=local',
    '-ffunction-sections', '-fdata-sections',
  ),
  '-DPERFDATA_VERSION="@0@"'.format(meson.project_version()),
  language: 'cpp',
)

build_tools = get_option('tools').enabled() or (get_option('tools').auto() and not meson.is_subproject())
sanitized = get_option('b_sanitize') != 'none'
if get_option('b_sanitize') == 'thread'
  # GCC warns that it ignores fences. Ours order memory for other processes, and Asio has some too.
  add_project_arguments(cpp.get_supported_arguments('-Wno-tsan'), language: 'cpp')
endif
if get_option('fuzzers')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'cpp')
endif

# Every third-party library of libperfdata is used header-only, so a host needs none of them.
threads = dependency('threads')
boost = dependency('boost', include_type: 'system', required: false)
if not boost.found()
  # Later versions of Meson overlook a Boost of which only the headers are installed.
  cpp.has_header('boost/version.hpp', required: true)
  boost = declare_dependency()
endif
found = {'fmt': dependency('fmt', version: '>= 9', include_type: 'system')}
found += {'spdlog': dependency('spdlog', version: '>= 1.10', include_type: 'system')}
if build_tools
  found += {'libgc': dependency('bdw-gc', include_type: 'system')}
endif
# Each one's headers, without the flags that are for its compiled library.
headers_of = {}
foreach name, library : found
  folder = library.get_variable(pkgconfig: 'includedir', default_value: '')
  headers_of += {name: declare_dependency(
    dependencies: library.partial_dependency(includes: true),
    compile_args: folder in ['', '/usr/include'] ? [] : ['-isystem' + folder],
  )}
endforeach
fmt = declare_dependency(dependencies: headers_of['fmt'], compile_args: '-DFMT_HEADER_ONLY')
spdlog = declare_dependency(
  dependencies: [fmt, headers_of['spdlog']],
  # The new namespace keeps a host's own spdlog apart from ours in a static link.
  compile_args: ['-DSPDLOG_FMT_EXTERNAL', '-Dspdlog=perfdata_spdlog'],
)

source_root = include_directories('.')
library_sources = []
public_includes = []
subdir('perfdata')
subdir('collectors')

exports = meson.current_source_dir() / 'perfdata/exports.map'
libraries = both_libraries(
  'perfdata', library_sources,
  include_directories: public_includes,
  dependencies: [threads, spdlog, boost.partial_dependency(includes: true, compile_args: true)],
  gnu_symbol_visibility: 'inlineshidden',
  # nodelete: threads that outlive a dlclose still have our exit hooks to run.
  # Bsymbolic: the C API calls the C++ one directly, not through the linkage table.
  link_args: ['-Wl,--version-script=' + exports, '-Wl,-z,nodelete', '-Wl,-Bsymbolic-functions', '-Wl,--gc-sections'],
  link_depends: exports,
  version: meson.project_version(),
  install: true,
)
perfdata_static_dep = declare_dependency(
  include_directories: public_includes, link_with: libraries.get_static_lib(), dependencies: threads,
)
perfdata_shared_dep = declare_dependency(
  include_directories: public_includes, link_with: libraries.get_shared_lib(), dependencies: threads,
)
perfdata_dep = get_option('default_library') == 'static' ? perfdata_static_dep : perfdata_shared_dep
meson.override_dependency('perfdata', perfdata_dep)
# For this project's own programs, which may also include the library's private headers.
perfdata_internal = declare_dependency(include_directories: source_root, dependencies: [perfdata_static_dep, fmt])
subdir('packaging')

if build_tools
  preload_directory = get_option('libdir') / 'perfdata'
  subdir('collectors/libgc')
  subdir('collectors/node')
  if get_option('pdstat') != 'disabled'
    subdir('jstat_like')
  endif
endif
if get_option('tests')
  subdir('examples')
endif
subdir('tests')
