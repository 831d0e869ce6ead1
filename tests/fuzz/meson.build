# Each fuzzer compiles its parser itself, so that only that is instrumented. Without -Dfuzzers they are
# compiled but not linked, which keeps them from rotting.
fuzzed_sources = {
  'region': [
    'os/file.cpp', 'os/text.cpp', 'proc/process.cpp', 'proc/threads.cpp',
    'reader/indexer.cpp', 'reader/sampler.cpp', 'reader/snapshot.cpp',
  ],
  'symbols': ['finder/elf_symbols.cpp', 'finder/hotspot_memory.cpp'],
}
fuzz_headers = declare_dependency(include_directories: [source_root, public_includes], dependencies: fmt)
fuzz_flags = ['-g', '-fsanitize=fuzzer,address,undefined', '-fno-sanitize-recover=all', '-D_GLIBCXX_ASSERTIONS']

foreach parser, parser_sources : fuzzed_sources
  fuzzer_sources = files(parser + '_fuzzer.cpp')
  if get_option('fuzzers')
    foreach source : parser_sources
      fuzzer_sources += files('../../perfdata' / source)
    endforeach
    executable(
      parser + '_fuzzer', fuzzer_sources,
      dependencies: fuzz_headers, cpp_args: fuzz_flags, link_args: fuzz_flags,
    )
  else
    static_library(parser + '_fuzzer', fuzzer_sources, dependencies: fuzz_headers)
  endif
endforeach
executable('fuzz_seeds', 'seeds.cpp', dependencies: fuzz_headers)
