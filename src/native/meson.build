core_sources += files(
  'binary.c',
  'debug-file.c',
  'debuginfod.c',
  'demangle.c',
  'elf-file.c',
  'elf-stubs.c',
  'elf-symbols.c',
  'entry-names.c',
  'expression.c',
  'file-stamp.c',
  'kallsyms.c',
  'line-header.c',
  'machine.c',
  'objdump.c',
  'resolver.c',
  'scopes.c',
  'search.c',
  'shrinking.c',
  'source-files.c',
  'symbol-table.c',
  'units.c',
  'unwind-ranges.c',
  'unwind-table.c',
  'unwind.c',
)

core_deps += dependency('libdeflate', include_type: 'system')
core_deps += dependency('libdebuginfod').partial_dependency(compile_args: true)
