core_sources += files(
  'annotated-json.c',
  'annotated-text.c',
  'csv.c',
  'dot.c',
  'json.c',
  'page.c',
  'picture.c',
  'report-data.c',
  'report-text.c',
  'saved.c',
  'terminal.c',
  'text-table.c',
)
