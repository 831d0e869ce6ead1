pdstat_sources += files(
  'heap_figures.cpp', 'histograms.cpp', 'pause_follower.cpp', 'pause_lengths.cpp', 'pause_log.cpp', 'published.cpp',
  'spaces.cpp',
)
