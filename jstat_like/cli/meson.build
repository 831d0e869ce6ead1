pdstat_main_sources = files('main.cpp', 'subcommands.cpp')
