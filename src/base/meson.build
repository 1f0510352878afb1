core_sources += files(
  'arena.c',
  'child.c',
  'error.c',
  'id-hash.c',
  'installation.c',
  'job.c',
  'lines.c',
  'parallel.c',
  'sandbox.c',
  'source.c',
  'string-pool.c',
  'vector.c',
)
