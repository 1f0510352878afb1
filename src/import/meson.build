core_sources += files(
  'bad-lines.c',
  'decimal.c',
  'folded.c',
  'formats.c',
  'load.c',
)

subdir('pprof')
