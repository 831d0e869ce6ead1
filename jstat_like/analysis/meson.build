pdstat_sources += files('fair_share.cpp', 'pause_summary.cpp', 'rates.cpp', 'saturation.cpp')
pdstat_sources += files(
  'collector_traits.cpp', 'container_fit.cpp', 'diagnosis.cpp', 'heap_advice.cpp', 'leak.cpp', 'memory_dangers.cpp',
  'observation.cpp', 'period.cpp', 'remedies.cpp', 'slowdowns.cpp',
)
