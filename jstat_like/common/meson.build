pdstat_sources += files()
