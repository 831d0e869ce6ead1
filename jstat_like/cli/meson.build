pdstat_main_sources = files('main.cpp', 'deferred_constructors.cpp', 'subcommands.cpp')

# The sanitizers' runtimes cannot be linked statically.
pdstat_link_args = sanitized ? [] : ['-static', '-Wl,--gc-sections']
start_up_script = files('start_up.ld')
if not sanitized and cpp.get_linker_id() == 'ld.bfd'
  pdstat_link_args += '-Wl,-T,' + meson.current_source_dir() / 'start_up.ld'
endif

install_man('pdstat.1')
install_data('pdstat.bash', rename: 'pdstat', install_dir: get_option('datadir') / 'bash-completion/completions')
