pdstat_sources += files('charts.cpp', 'html.cpp', 'page.cpp', 'report.cpp', 'why.cpp')
