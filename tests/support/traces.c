#include "support/traces.h"

#include "export/request.h"

IsoProfile *
try_profile_from_json (const char *json, GError **error)
{
  g_autofree char *text = g_strdelimit (g_strdup (json), "'", '"');

  return try_profile_from_bytes (text, strlen (text), error);
}

IsoProfile *
profile_from_json (const char *json)
{
  g_autoptr (GError) error = NULL;
  IsoProfile *profile = try_profile_from_json (json, &error);

  g_assert_no_error (error);
  return profile;
}

char *
lane_text (const IsoProfile *profile, guint lane)
{
  GString *text = g_string_new (NULL);

  g_assert_cmpuint (lane, <, profile->lanes.len);
  for (gsize depth = 0; depth < profile->lanes.data[lane]->rows.len; depth++) {
    const IsoSpanRow *row = &profile->lanes.data[lane]->rows.data[depth];

    for (gsize i = 0; i < row->start.len; i++) {
      g_autofree char *stack = stack_text (profile, row->stack.data[i]);

      g_string_append_printf (text, "%s%s %g-%g", text->len > 0 ? ", " : "", stack,
                              (double) row->start.data[i] / 1000, (double) row->end.data[i] / 1000);
    }
  }
  return g_string_free (text, FALSE);
}

static int
compare_lines (gconstpointer a, gconstpointer b, gpointer unused)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

char *
folded_text (const IsoAnalysis *analysis)
{
  g_autoptr (GBytes) file =
      iso_export_folded (&(IsoExportRequest){ analysis->profile, analysis }, NULL);
  g_autofree char *text = g_strndup (g_bytes_get_data (file, NULL), g_bytes_get_size (file));
  g_auto (GStrv) lines = g_strsplit (text != NULL ? text : "", "\n", -1);

  /* The empty string after the last newline stays last. */
  g_qsort_with_data (lines, MAX (0, (int) g_strv_length (lines) - 1), sizeof *lines, compare_lines,
                     NULL);
  return g_strjoinv ("\n", lines);
}
