if get_option('tests')
  doctest = declare_dependency(
    dependencies: dependency('doctest', include_type: 'system'),
    # Clang warns of its __COUNTER__, and of the obsolete <ciso646> that older versions include.
    compile_args: cpp.get_id() == 'clang' ? ['-Wno-c2y-extensions', '-Wno-#warnings'] : [],
  )
  # RapidCheck is a compiled library, which a cross build lacks.
  rapidcheck = dependency(meson.is_cross_build() ? '' : 'rapidcheck', required: not meson.is_cross_build(),
                          include_type: 'system')
  doctest_main = declare_dependency(
    link_with: static_library('doctest_main', 'support/doctest_main.cpp', dependencies: doctest),
    dependencies: [doctest, perfdata_internal],
  )
  subdir('unit')
  subdir('workloads')
endif
if get_option('benchmarks')
  subdir('benchmarks')
endif
if build_tools and (get_option('tests') or get_option('fuzzers'))
  subdir('fuzz')
endif
