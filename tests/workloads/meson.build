executable('fleet', 'fleet.cpp', dependencies: perfdata_internal)
subdir('host')
