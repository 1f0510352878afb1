core_sources += files(
  'formats.c',
  'load.c',
)

subdir('pprof')
