pdstat_sources += files('native_image.cpp')
