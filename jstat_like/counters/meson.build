pdstat_sources += files('counter_lines.cpp')
subdir('jstat')
subdir('dump')
subdir('save')
