core_sources += files(
  'bad-lines.c',
  'decimal.c',
  'folded.c',
  'formats.c',
  'load.c',
  'saved/check.c',
  'saved/layout.c',
  'saved/read.c',
)

subdir('pprof')
