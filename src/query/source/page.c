#include "query/source/page.h"

#include "query/source/alignment.h"
#include "query/source/compiler-remarks.h"
#include "query/source/line-causes.h"

#include <glib/gi18n.h>
#include <math.h>

#define LOOP_HEAD_REACH 3

static const char *
keep (IsoSourcePage *page, const char *text)
{
  return text != NULL ? iso_arena_copy (&page->arena, text, strlen (text)) : NULL;
}

static IsoCodeRow
row_of_line (const IsoSheetLine *line)
{
  return (IsoCodeRow){ .line = line->number, .place = line->place, .neighbour = line->neighbour };
}

/* Cost with no line comes first, and cost past the end of the text last. */
static IsoCodeRows
list_rows (const IsoSheet *sheet, const IsoSourceText *source)
{
  const IsoSheetLine *lines = sheet->lines.data;
  IsoCodeRows rows = { 0 };
  gsize next = 0;

  if (sheet->lines.len > 0 && lines[0].number == 0)
    iso_vector_push (&rows, row_of_line (&lines[next++]));
  for (guint32 number = 1; number <= source->lines.len; number++) {
    bool has_cost = next < sheet->lines.len && lines[next].number == number;
    IsoCodeRow row = has_cost ? row_of_line (&lines[next++]) : (IsoCodeRow){ .line = number };

    row.text = iso_source_text_line (source, number);
    iso_vector_push (&rows, row);
  }
  for (; next < sheet->lines.len; next++) {
    if (!lines[next].neighbour)
      iso_vector_push (&rows, row_of_line (&lines[next]));
  }
  return rows;
}

static IsoCodeRow
as_before (const IsoCodeRow *row)
{
  return (IsoCodeRow){ .text = row->text,
                       .line_before = row->line,
                       .before = row->place,
                       .side = ISO_SIDE_BEFORE,
                       .neighbour = row->neighbour };
}

static IsoCodeRow
as_after (IsoCodeRow row)
{
  row.side = ISO_SIDE_AFTER;
  return row;
}

/* A line that is the function's in one run shows no neighbour's cost from the other. */
static IsoCodeRow
as_both (const IsoCodeRow *before, IsoCodeRow row)
{
  bool own = iso_code_row_has_cost (before) || iso_code_row_has_cost (&row);

  row.line_before = before->line;
  row.before = own && before->neighbour ? NULL : before->place;
  row.place = own && row.neighbour ? NULL : row.place;
  row.neighbour = !own && (row.place != NULL || row.before != NULL);
  return row;
}

static guint32
match_of (const IsoIds *matches, const IsoCodeRow *row)
{
  return row->text != NULL ? matches->data[row->line - 1] : 0;
}

/* Where a stretch was rewritten, its old lines stand above its new ones. */
static void
interleave (IsoSourcePage *page, const IsoCodeRows *before, const IsoCodeRows *after)
{
  g_auto (IsoIds) matches = iso_align_lines (page->earlier, page->source);
  gsize old = 0;

  for (gsize next = 0; next < after->len || old < before->len;) {
    gsize kept = next;

    while (kept < after->len && match_of (&matches, &after->data[kept]) == 0)
      kept++;

    bool found = kept < after->len;

    while (old < before->len &&
           (!found || before->data[old].line < match_of (&matches, &after->data[kept])))
      iso_vector_push (&page->rows, as_before (&before->data[old++]));
    while (next < kept)
      iso_vector_push (&page->rows, as_after (after->data[next++]));
    if (found)
      iso_vector_push (&page->rows, as_both (&before->data[old++], after->data[next++]));
  }
}

static void
list_both (IsoSourcePage *page, const IsoSheet *sheet)
{
  IsoCodeRows before = { 0 };
  IsoCodeRows after = { 0 };

  if (page->earlier != NULL)
    before = list_rows (sheet->before, page->earlier);
  if (page->source != NULL)
    after = list_rows (sheet, page->source);

  page->aligned = page->earlier != NULL && page->earlier->found == ISO_FOUND_SAME &&
                  page->source != NULL && page->source->found == ISO_FOUND_SAME;
  if (page->aligned) {
    interleave (page, &before, &after);
  } else {
    for (gsize i = 0; i < after.len; i++)
      iso_vector_push (&page->rows, as_after (after.data[i]));
    for (gsize i = 0; i < before.len; i++)
      iso_vector_push (&page->rows, as_before (&before.data[i]));
    for (gsize i = 0; i < page->rows.len; i++)
      page->rows.data[i].unmatched = page->earlier != NULL && page->source != NULL;
  }
  if (page->file != 0 && page->earlier != NULL && page->earlier->found != ISO_FOUND_SAME) {
    g_autofree char *problem = g_strdup_printf ("%s; %s", page->earlier->problem,
                                                _ ("save a baseline with --with-sources"));

    page->baseline_problem = keep (page, problem);
  }
  iso_vector_free (&before);
  iso_vector_free (&after);
}

IsoSourcePage *
iso_source_page_new (const IsoAnnotation *annotation, const IsoSheet *sheet,
                     IsoSourceFinder *finder, GCancellable *cancellable)
{
  IsoSourcePage *page = g_new0 (IsoSourcePage, 1);
  IsoFunctionId function = annotation->function;

  page->file = sheet->file;
  if (!sheet->gone)
    page->source = iso_source_finder_find (finder, function, sheet->file, cancellable);
  if (sheet->before != NULL)
    page->earlier = iso_source_finder_find_here (finder, function, sheet->before->file);

  if (annotation->baseline != NULL)
    list_both (page, sheet);
  else
    page->rows = list_rows (sheet, page->source);
  return page;
}

guint32
iso_source_page_most_changed_line (const IsoSourcePage *page)
{
  guint32 next_line = 0, best = 0;
  double most = 0;

  for (gsize i = page->rows.len; page->aligned && i-- > 0;) {
    const IsoCodeRow *row = &page->rows.data[i];
    double change = fabs (iso_place_weight (row->place) - iso_place_weight (row->before));

    next_line = row->line != 0 ? row->line : next_line;
    if (!row->neighbour && row->text != NULL && change > most) {
      most = change;
      best = next_line;
    }
  }
  return best;
}

static bool
is_hot (const IsoCodeRow *row, const IsoAnalysis *analysis)
{
  return !row->neighbour && row->place != NULL && row->line != 0 &&
         iso_figures_weight (&row->place->figures) > analysis->overall.total / 100;
}

void
iso_source_page_explain (IsoSourcePage *page, const IsoAnalysis *analysis, IsoFunctionId function,
                         IsoSourceFinder *finder)
{
  g_autoptr (IsoLineCauses) causes = NULL;
  g_auto (IsoCompilerRemarks) remarks = { 0 };
  gsize last_hot = G_MAXSIZE;

  if (page->source == NULL || !analysis->ownership->own_function[function])
    return;
  for (gsize i = page->rows.len; i-- > 0;) {
    IsoCodeRow *row = &page->rows.data[i];
    bool hot = is_hot (row, analysis);

    if (hot && causes == NULL) {
      causes = iso_line_causes_new (analysis, function, finder);
      if (analysis->runs.side == ISO_AFTER)
        remarks = iso_compiler_remarks_find (analysis->profile, function, page->source, finder);
    }
    if (hot) {
      g_autofree char *cause = iso_line_cause (
          causes, (IsoOwnPlace){ function, page->file, row->line }, row->place->figures.total);

      row->cause = keep (page, cause);
      last_hot = i;
    }

    /* A remark on a loop is at its head, which may cost nothing. */
    const IsoCompilerRemark *remark =
        last_hot - i <= LOOP_HEAD_REACH ? iso_compiler_remark_at (&remarks, row->line, !hot) : NULL;

    if (remark != NULL)
      row->compiler_remark = keep (page, remark->text);
  }
}

void
iso_source_page_free (IsoSourcePage *page)
{
  iso_arena_clear (&page->arena);
  g_clear_pointer (&page->source, iso_source_text_unref);
  g_clear_pointer (&page->earlier, iso_source_text_unref);
  iso_vector_free (&page->rows);
  g_free (page);
}
