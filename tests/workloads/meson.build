executable('fleet', 'fleet.cpp', dependencies: perfdata_internal)
