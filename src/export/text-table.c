#include "export/text-table.h"

#include "base/vector.h"
#include "export/terminal.h"

static GPtrArray *
last_row (const IsoTextTable *table)
{
  return table->rows->pdata[table->rows->len - 1];
}

void
iso_text_table_start_row (IsoTextTable *table)
{
  if (table->rows == NULL)
    table->rows = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  g_ptr_array_add (table->rows, g_ptr_array_new_with_free_func (g_free));
}

void
iso_text_table_add (IsoTextTable *table, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_ptr_array_add (last_row (table), g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

void
iso_text_table_end_figures (IsoTextTable *table)
{
  table->n_figures = last_row (table)->len;
}

void
iso_text_table_append (const IsoTextTable *table, GString *out)
{
  ISO_AUTO_VECTOR (int) widths = { 0 };

  for (guint i = 0; i < table->rows->len; i++) {
    const GPtrArray *row = table->rows->pdata[i];

    iso_vector_extend (&widths, row->len);
    for (guint j = 0; j < row->len; j++)
      widths.data[j] =
          CLAMP ((int) g_utf8_strlen (row->pdata[j], -1), widths.data[j], ISO_TERMINAL_NAME_WIDTH);
  }
  for (guint i = 0; i < table->rows->len; i++) {
    const GPtrArray *row = table->rows->pdata[i];

    for (guint j = 0; j < row->len; j++) {
      iso_terminal_append_padded (out, row->pdata[j],
                                  j < table->n_figures ? widths.data[j] : -widths.data[j]);
      g_string_append (out, "  ");
    }
    while (out->len > 0 && out->str[out->len - 1] == ' ')
      g_string_truncate (out, out->len - 1);
    g_string_append_c (out, '\n');
  }
}

void
iso_text_table_clear (IsoTextTable *table)
{
  g_clear_pointer (&table->rows, g_ptr_array_unref);
}
