core_sources += files(
  'annotated-json.c',
  'annotated-text.c',
  'csv.c',
  'json.c',
  'report-data.c',
  'report-text.c',
  'saved.c',
  'terminal.c',
  'text-table.c',
)
