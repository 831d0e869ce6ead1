pdstat_sources += files(
  'collector_clock.cpp', 'decoder.cpp', 'dotnet.cpp', 'entry_assembly.cpp', 'gc_addresses.cpp', 'gc_state.cpp',
  'gc_totals.cpp', 'interpreter.cpp', 'pause_log.cpp', 'processor.cpp', 'runtime_module.cpp', 'runtime_threads.cpp',
)
if host_machine.cpu_family() == 'x86_64'
  pdstat_dependencies += dependency('capstone', version: '>= 4.0.2', static: pdstat_is_static, include_type: 'system')
endif
