writer_peers = [
  dependency('benchmark', include_type: 'system'),
  cpp.find_library('prometheus-cpp-core'),
  cpp.find_library('pcp_mmv'),
]
executable('writer_bench_static', 'writer_bench.cpp', dependencies: [perfdata_static_dep, writer_peers])
executable('writer_bench_shared', 'writer_bench.cpp', dependencies: [perfdata_shared_dep, writer_peers])
