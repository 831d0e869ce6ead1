pdstat_main_sources = files('main.cpp', 'subcommands.cpp')

pdstat_link_args = pdstat_is_static ? ['-static', '-Wl,--gc-sections'] : []

install_man('pdstat.1')
install_data('pdstat.bash', rename: 'pdstat', install_dir: get_option('datadir') / 'bash-completion/completions')
