pdstat_sources += files('cpu.cpp', 'records.cpp', 'table.cpp')
