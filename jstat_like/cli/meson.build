pdstat_main_sources = files('main.cpp', 'subcommands.cpp')

# The sanitizers' runtimes cannot be linked statically.
pdstat_link_args = sanitized ? [] : ['-static', '-Wl,--gc-sections']

install_man('pdstat.1')
install_data('pdstat.bash', rename: 'pdstat', install_dir: get_option('datadir') / 'bash-completion/completions')
