#include "export/csv.h"

#include "export/terminal.h"

#include <stdbool.h>
#include <string.h>

static bool
looks_like_formula (const char *cell)
{
  cell += strspn (cell, " ");
  return *cell != '\0' && strchr ("=+-@", *cell) != NULL &&
         cell[1 + strspn (cell + 1, "0123456789.")] != '\0';
}

static void
append_cell (GString *csv, const char *text)
{
  g_autoptr (GString) cell = g_string_new (NULL);

  iso_terminal_append (cell, text);
  if (looks_like_formula (cell->str))
    g_string_prepend_c (cell, '\'');
  if (strpbrk (cell->str, "\",;") == NULL) {
    g_string_append (csv, cell->str);
    return;
  }
  g_string_replace (cell, "\"", "\"\"", 0);
  g_string_append_printf (csv, "\"%s\"", cell->str);
}

void
iso_csv_append_row (GString *csv, const char *const *cells, gsize n_cells)
{
  for (gsize i = 0; i < n_cells; i++) {
    if (i > 0)
      g_string_append_c (csv, ',');
    if (cells[i] != NULL)
      append_cell (csv, cells[i]);
  }
  g_string_append_c (csv, '\n');
}
