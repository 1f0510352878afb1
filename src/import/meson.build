core_sources += files(
  'bad-lines.c',
  'callgrind/body.c',
  'callgrind/callgrind.c',
  'callgrind/dumps.c',
  'callgrind/events.c',
  'callgrind/header.c',
  'callgrind/names.c',
  'callgrind/unify.c',
  'choose.c',
  'decimal.c',
  'folded.c',
  'formats.c',
  'load-entries.c',
  'load.c',
  'neighbours.c',
  'saved/check.c',
  'saved/layout.c',
  'saved/read.c',
  'unpack.c',
)

subdir('pprof')
