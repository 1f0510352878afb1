core_sources += files(
  'csv.c',
  'json.c',
  'report-data.c',
  'report-text.c',
  'saved.c',
  'terminal.c',
  'text-table.c',
)
