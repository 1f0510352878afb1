core_sources += files(
  'heat.c',
)
