#include "query/source/line-columns.h"

#include "query/source/inlined-lines.h"
#include "query/source/remarks.h"

#include <glib/gi18n.h>

typedef struct {
  const IsoAnalysis *analysis;
  IsoFunctionId function;
  const IsoSourcePage *page;
  IsoSourceFinder *finder;
  IsoIdMap place_of_line;
} Survey;

/* Another module may have been built from another version of the file. A region has none. */
static bool
is_same_build (const Survey *survey, const IsoAnalysis *other, const IsoFrame *frame)
{
  const IsoFunction *functions = other->profile->functions.data;

  return functions[frame->function].module == functions[survey->function].module ||
         other->metric->evidence == ISO_EVIDENCE_SPANS ||
         survey->analysis->metric->evidence == ISO_EVIDENCE_SPANS;
}

static guint32 *
assign_places (Survey *survey, const IsoAnalysis *other)
{
  const IsoProfile *profile = other->profile;
  IsoFileId file = survey->page->file;
  guint32 *place_of_frame = g_new0 (guint32, profile->frames.len);
  g_autoptr (IsoInlinedLines) inlined =
      other->ownership->library_file[file] ? NULL : iso_inlined_lines_new (other, survey->finder);

  for (gsize i = 1; file != 0 && i < profile->frames.len; i++) {
    IsoFrame frame = profile->frames.data[i];

    if (!is_same_build (survey, other, &frame))
      continue;
    if (inlined != NULL)
      iso_inlined_lines_lift (inlined, &frame);
    if (frame.file == file)
      place_of_frame[i] = *iso_id_map_place (&survey->place_of_line, frame.line);
  }
  return place_of_frame;
}

/* NULL where the metric has nothing. */
static const IsoPlace *
place_in_column (const IsoLineColumn *column, gsize row)
{
  return column->places.data[row + 1].function != 0 ? &column->places.data[row + 1] : NULL;
}

/* The rows where the function has code by any recording's account, and the regions between them. */
static void
mark_relevant (IsoLineColumns *columns, Survey *survey)
{
  const IsoProfile *profile = survey->analysis->profile;
  gsize n_places = survey->page->rows.len + 1;
  g_autofree bool *own = g_new0 (bool, n_places);
  gsize first = n_places, last = 0;

  for (gsize i = 1; i < profile->frames.len; i++) {
    const IsoFrame *frame = &profile->frames.data[i];

    if (frame->function == survey->function && frame->file == survey->page->file)
      own[*iso_id_map_place (&survey->place_of_line, frame->line)] = true;
  }
  for (gsize place = 1; place < n_places; place++) {
    first = own[place] ? MIN (first, place) : first;
    last = own[place] ? place : last;
  }
  for (gsize i = 0; i < columns->metrics.len; i++) {
    const IsoLineColumn *column = &columns->metrics.data[i];
    bool regions = column->analysis->metric->evidence == ISO_EVIDENCE_SPANS;

    for (gsize place = first; place <= last; place++)
      columns->relevant[place - 1] |=
          (regions || own[place]) && place_in_column (column, place - 1) != NULL;
  }
}

static void
add_column (IsoLineColumns *columns, Survey *survey, IsoMetricId metric)
{
  bool listed = metric == survey->analysis->selection->metric;

  for (gsize i = 0; i < columns->metrics.len; i++)
    listed |= columns->metrics.data[i].analysis->selection->metric == metric;
  if (listed)
    return;
  IsoAnalysis *other = iso_analysis_by_metric (survey->analysis, metric);
  g_autofree guint32 *place_of_frame = assign_places (survey, other);

  iso_vector_push (&columns->metrics,
                   (IsoLineColumn){ other, iso_places_measure (other, place_of_frame,
                                                               survey->page->rows.len + 1) });
}

static bool
counts_calls (const IsoAnalysis *analysis)
{
  return analysis->metric->evidence == ISO_EVIDENCE_ARCS &&
         iso_analysis_blank_figures (analysis).calls != ISO_UNKNOWN;
}

IsoLineColumns *
iso_line_columns_new (const IsoAnalysis *analysis, const IsoIds *metrics, IsoFunctionId function,
                      const IsoSourcePage *page, IsoSourceFinder *finder)
{
  IsoLineColumns *columns = g_new0 (IsoLineColumns, 1);
  Survey survey = { analysis, function, page, finder };

  columns->relevant = g_new0 (bool, page->rows.len);
  for (gsize row = 0; row < page->rows.len; row++)
    columns->relevant[row] = iso_code_row_has_cost (&page->rows.data[row]);
  if (metrics->len == 0)
    return columns;

  for (gsize row = 0; row < page->rows.len; row++) {
    if (page->rows.data[row].line != 0)
      *iso_id_map_place (&survey.place_of_line, page->rows.data[row].line) = row + 1;
  }
  for (gsize i = 0; i < metrics->len; i++)
    add_column (columns, &survey, metrics->data[i]);
  for (gsize i = columns->metrics.len; i > 0 && !counts_calls (analysis); i--) {
    if (counts_calls (columns->metrics.data[i - 1].analysis))
      columns->counting = &columns->metrics.data[i - 1];
  }
  mark_relevant (columns, &survey);
  iso_id_map_clear (&survey.place_of_line);
  return columns;
}

void
iso_line_columns_free (IsoLineColumns *columns)
{
  for (gsize i = 0; i < columns->metrics.len; i++) {
    iso_analysis_unref (columns->metrics.data[i].analysis);
    iso_places_clear (&columns->metrics.data[i].places);
  }
  iso_vector_free (&columns->metrics);
  g_free (columns->relevant);
  g_free (columns);
}

guint
iso_line_columns_count (const IsoLineColumns *columns)
{
  return columns != NULL ? columns->metrics.len + (columns->counting != NULL) : 0;
}

const char *
iso_line_columns_title (const IsoLineColumns *columns, guint n)
{
  if (n == columns->metrics.len)
    return _ ("Calls");

  const IsoAnalysis *analysis = columns->metrics.data[n].analysis;

  return iso_metric_name (analysis->profile, analysis->selection->metric);
}

static IsoValue
count_calls (const IsoLineColumn *column, gsize row, IsoFunctionId callee)
{
  const IsoPlace *place = place_in_column (column, row);
  IsoFigures sum = { 0 };

  for (gsize i = 0; place != NULL && i < place->calls.len; i++) {
    if (callee == 0 || place->calls.data[i].callee == callee)
      sum.calls += MAX (place->calls.data[i].figures.calls, 0);
  }

  IsoValue calls = iso_measure (column->analysis, &sum, ISO_CALLS);

  calls.unit = ISO_UNIT_COUNT;
  return calls;
}

static IsoValue
measure_total (const IsoLineColumn *column, gsize row, IsoFunctionId callee)
{
  const IsoPlace *place = place_in_column (column, row);

  return iso_measure (column->analysis,
                      callee == 0 && place != NULL ? &place->figures
                                                   : iso_place_spent_in (place, callee),
                      ISO_TOTAL);
}

IsoValueText
iso_line_columns_text (const IsoLineColumns *columns, guint n, gsize row, IsoFunctionId callee)
{
  IsoValue value = n == columns->metrics.len
                       ? count_calls (columns->counting, row, callee)
                       : measure_total (&columns->metrics.data[n], row, callee);

  return iso_value_is_nothing (value) ? (IsoValueText){ "" }
                                      : iso_value_text (iso_value_at_most (value));
}
