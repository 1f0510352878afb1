core_sources += files(
  'csv.c',
  'json.c',
  'saved.c',
  'terminal.c',
)
