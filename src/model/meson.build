core_sources += files(
  'arc-set.c',
  'builder.c',
  'derive.c',
  'merge-evidence.c',
  'merge.c',
  'profile.c',
  'quantity.c',
  'runs.c',
  'seal.c',
  'stack-table.c',
  'track-sort.c',
)
