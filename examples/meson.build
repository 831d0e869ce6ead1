executable('runtime', 'runtime.cpp', dependencies: perfdata_static_dep)
