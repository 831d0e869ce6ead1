pdstat_sources += files('csv.cpp', 'json.cpp', 'output.cpp', 'schedule.cpp', 'text.cpp', 'times.cpp', 'vmid.cpp')
