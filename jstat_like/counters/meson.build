pdstat_sources += files('counter_lines.cpp', 'sorted_counters.cpp')
subdir('jstat')
subdir('dump')
subdir('save')
