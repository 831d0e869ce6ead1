library_sources += files(
  'elf_symbols.cpp', 'file_target.cpp', 'further_regions.cpp', 'hotspot_memory.cpp', 'location.cpp',
  'mapped_region.cpp', 'reader.cpp', 'refusals.cpp', 'search.cpp', 'target.cpp', 'temp_files.cpp',
)
