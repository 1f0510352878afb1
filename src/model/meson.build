core_sources += files(
  'arc-set.c',
  'builder.c',
  'derive.c',
  'profile.c',
  'quantity.c',
  'seal.c',
  'stack-table.c',
)
