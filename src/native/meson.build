core_sources += files(
  'binary.c',
  'debug-file.c',
  'demangle.c',
  'elf-file.c',
  'elf-stubs.c',
  'elf-symbols.c',
  'entry-names.c',
  'line-header.c',
  'objdump.c',
  'resolver.c',
  'scopes.c',
  'search.c',
  'source-files.c',
  'symbol-table.c',
  'units.c',
  'unwind-ranges.c',
)

core_deps += dependency('zlib', include_type: 'system')
