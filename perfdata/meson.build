public_includes += include_directories('include')
install_subdir('include/perfdata', install_dir: get_option('includedir'))

library_sources += files('os/file.cpp', 'os/machine_clock.cpp', 'os/safe_open.cpp', 'os/text.cpp')
subdir('proc')
subdir('reader')
subdir('finder')
subdir('writer')
subdir('c_api')
