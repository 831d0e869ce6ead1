pdstat_sources += files(
  'continuity.cpp', 'directory_writer.cpp', 'files.cpp', 'moment_reader.cpp', 'packer.cpp', 'recorder.cpp',
  'replay_source.cpp', 'span_reader.cpp', 'ssh.cpp', 'streams.cpp', 'tape.cpp', 'unpacker.cpp',
)
pdstat_dependencies += [dependency('libzstd', static: pdstat_is_static), dependency('zlib', static: pdstat_is_static)]
