pdstat_sources += files(
  'application_series.cpp', 'connection.cpp', 'exporter.cpp', 'exposition.cpp', 'gzip.cpp', 'log.cpp',
  'metric_name.cpp', 'metric_set.cpp', 'process_series.cpp', 'scraper.cpp', 'serve.cpp',
)
pdstat_dependencies += [spdlog, dependency('zlib', static: pdstat_is_static)]
