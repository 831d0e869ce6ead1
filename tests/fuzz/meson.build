# Each name has a NAME_fuzzer.cpp, which may call anything in the library and in pdstat.
fuzzers = [
  'dotnet',
  'recording',
  'region',
  'symbols',
]

foreach name : fuzzers
  source = name + '_fuzzer.cpp'
  if get_option('fuzzers')
    executable(name + '_fuzzer', source, dependencies: pdstat_internal, link_args: '-fsanitize=fuzzer')
  else
    # This tells the linter how to compile it.
    static_library(name + '_fuzzer', source, dependencies: pdstat_internal, build_by_default: false)
  endif
endforeach
executable('fuzz_seeds', 'seeds.cpp', dependencies: pdstat_internal, build_by_default: get_option('fuzzers'))
