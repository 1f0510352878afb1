core_sources += files(
  'csv.c',
  'json.c',
  'terminal.c',
)
