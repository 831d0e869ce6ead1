executable(
  'pdstat_test',
  'cgroup.cpp', 'command_line.cpp', 'figures.cpp', 'guard.cpp', 'hotspot.cpp', 'published.cpp',
  'recording.cpp', 'series.cpp', 'sorted_counters.cpp', 'table.cpp',
  'text.cpp', 'threads.cpp', 'top.cpp', 'why.cpp',
  'dotnet/figures.cpp',
  host_machine.cpu_family() == 'x86_64' ? ['dotnet/addresses.cpp', 'dotnet/interpreter.cpp'] : [],
  dependencies: [doctest_main, pdstat_internal, rapidcheck],
  override_options: compile_quickly,
)
