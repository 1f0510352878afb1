#include "export/bench-report.h"

#include "export/change-words.h"
#include "export/json.h"
#include "export/markdown.h"
#include "export/table-text.h"
#include "export/terminal.h"

#include <glib/gi18n.h>

enum { N_ROWS = 4, N_COLUMNS = 5 };

char *
iso_paired_outcome (const IsoPairedVerdict *verdict)
{
  return iso_times_outcome_text (&verdict->elapsed, &verdict->cpu_time, verdict->cpu_tells_speed,
                                 _ ("CPU time"));
}

static char *
describe_interval (const IsoChange *change)
{
  if (!change->knows_noise)
    return g_strdup (_ ("unknown"));
  return g_strdup_printf (_ ("%s to %s"), iso_format_rise (change->interval.low).text,
                          iso_format_rise (change->interval.high).text);
}

char *
iso_paired_summary (const IsoPairedVerdict *verdict)
{
  g_autofree char *cpu_time = describe_interval (&verdict->cpu_time);
  g_autofree char *elapsed = describe_interval (&verdict->elapsed);

  return g_strdup_printf (
      ngettext ("%u pair: CPU time %s (%s), elapsed %s (%s)",
                "%u pairs: CPU time %s (%s), elapsed %s (%s)", verdict->n_pairs),
      verdict->n_pairs, iso_format_rise (iso_change_ratio (&verdict->cpu_time)).text, cpu_time,
      iso_format_rise (iso_change_ratio (&verdict->elapsed)).text, elapsed);
}

static void
add_row (GStrvBuilder *cells, const char *title, const IsoChange *change, bool judged)
{
  g_autofree char *interval = judged ? describe_interval (change) : g_strdup ("");

  g_strv_builder_add_many (
      cells, title, iso_value_text (change->before).text, iso_value_text (change->after).text,
      iso_change_is_known (change) ? iso_format_rise (iso_change_ratio (change)).text : "",
      interval, NULL);
}

/* Row by row, with the titles first. */
static GStrv
list_cells (const IsoPairedVerdict *verdict)
{
  g_autoptr (GStrvBuilder) cells = g_strv_builder_new ();

  g_strv_builder_add_many (cells, "", _ ("Before"), _ ("After"), _ ("Change"), NULL);
  /* xgettext:no-c-format */
  g_strv_builder_add (cells, _ ("95% interval"));
  add_row (cells, _ ("Elapsed"), &verdict->elapsed, true);
  add_row (cells, _ ("CPU time"), &verdict->cpu_time, true);
  add_row (cells, _ ("Peak memory"),
           &(IsoChange){ verdict->peak_memory[ISO_BEFORE], verdict->peak_memory[ISO_AFTER] },
           false);
  return g_strv_builder_end (cells);
}

static char *
describe_pairs (const IsoPairedVerdict *verdict)
{
  return g_strdup_printf (
      ngettext ("%u interleaved pair", "%u interleaved pairs", verdict->n_pairs), verdict->n_pairs);
}

void
iso_bench_text (FILE *out, const IsoBenchReport *report)
{
  g_autofree char *outcome = iso_paired_outcome (&report->verdict);
  g_autofree char *pairs = describe_pairs (&report->verdict);
  g_auto (GStrv) cells = list_cells (&report->verdict);
  g_autoptr (GString) line = g_string_new (NULL);
  int widths[N_COLUMNS] = { 0 };

  fprintf (out, "%s (%s)\n\n", outcome, pairs);
  for (int i = 0; i < N_ROWS * N_COLUMNS; i++)
    widths[i % N_COLUMNS] = MAX (widths[i % N_COLUMNS], (int) g_utf8_strlen (cells[i], -1));
  for (int row = 0; row < N_ROWS; row++) {
    g_string_truncate (line, 0);
    for (int column = 0; column < N_COLUMNS; column++) {
      iso_terminal_append_padded (line, cells[row * N_COLUMNS + column],
                                  column > 0 ? widths[column] + 2 : -widths[column]);
    }
    fprintf (out, "%s\n", g_strchomp (line->str));
  }
  for (const char *const *warning = report->warnings; *warning != NULL; warning++) {
    fputs (warning == report->warnings ? "\n" : "", out);
    iso_write_line (out, "%s", *warning);
  }
}

/* Each pair as [before, after]. */
static json_object *
list_times (const IsoTimedPairs *pairs, glong offset)
{
  json_object *times = json_object_new_array ();

  for (gsize i = 0; i < pairs->len; i++) {
    json_object *pair = json_object_new_array ();

    for (int side = ISO_BEFORE; side >= ISO_AFTER; side--) {
      IsoTime time = G_STRUCT_MEMBER (IsoTime, &pairs->data[i].side[side], offset);

      json_object_array_add (pair, time != ISO_UNKNOWN ? iso_json_count (time) : NULL);
    }
    json_object_array_add (times, pair);
  }
  return times;
}

void
iso_bench_json (FILE *out, const IsoBenchReport *report)
{
  const IsoPairedVerdict *verdict = &report->verdict;
  g_autoptr (json_object) object = json_object_new_object ();
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *outcome = iso_paired_outcome (verdict);

  iso_json_set (object, "verdict", iso_json_outcome (verdict->outcome));
  iso_json_set (object, "headline", iso_json_text (outcome));
  iso_json_set (object, "pairs", iso_json_count (verdict->n_pairs));
  iso_json_set (object, "elapsed", iso_json_change (&verdict->elapsed));
  iso_json_set (object, "cpu", iso_json_change (&verdict->cpu_time));

  json_object *memory = iso_json_set (object, "peak_memory", json_object_new_object ());
  json_object *warnings = iso_json_set (object, "warnings", json_object_new_array ());

  iso_json_set (memory, "before", iso_json_value (verdict->peak_memory[ISO_BEFORE]));
  iso_json_set (memory, "after", iso_json_value (verdict->peak_memory[ISO_AFTER]));
  for (const char *const *warning = report->warnings; *warning != NULL; warning++)
    json_object_array_add (warnings, iso_json_text (*warning));
  json_object *times = iso_json_set (object, "times", json_object_new_object ());

  iso_json_set (times, "elapsed", list_times (report->pairs, G_STRUCT_OFFSET (IsoTiming, elapsed)));
  iso_json_set (times, "cpu", list_times (report->pairs, G_STRUCT_OFFSET (IsoTiming, cpu_time)));
  iso_json_set (times, "unstarved",
                list_times (report->pairs, G_STRUCT_OFFSET (IsoTiming, unstarved)));
  iso_json_append (text, object);
  fputs (text->str, out);
}

void
iso_bench_markdown (FILE *out, const IsoBenchReport *report)
{
  g_autofree char *outcome = iso_paired_outcome (&report->verdict);
  g_autofree char *pairs = describe_pairs (&report->verdict);
  g_auto (GStrv) cells = list_cells (&report->verdict);
  g_autoptr (GString) text = g_string_new ("### ");

  iso_markdown_append_text (text, outcome);
  g_string_append (text, "\n\n");
  iso_markdown_append_code (text, report->commands[ISO_BEFORE], false);
  g_string_append (text, " → ");
  iso_markdown_append_code (text, report->commands[ISO_AFTER], false);
  g_string_append_printf (text, ", %s\n\n", pairs);
  for (int i = 0; i < N_ROWS * N_COLUMNS; i++) {
    g_string_append (text, "| ");
    iso_markdown_append_text (text, cells[i]);
    g_string_append (text, (i + 1) % N_COLUMNS == 0 ? " |\n" : " ");
    if (i + 1 == N_COLUMNS)
      g_string_append (text, "|:--|--:|--:|--:|--:|\n");
  }
  iso_markdown_append_warnings (text, report->warnings);
  fputs (text->str, out);
}
