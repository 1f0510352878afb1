#include "query/instances/region-list.h"

#include "query/instances/ranks.h"
#include "query/instances/starving.h"

#define UNWANTED G_MAXUINT32

typedef struct {
  IsoFunctionId function;
  IsoNumbers lengths;
  IsoNumbers unstarved;
  IsoTime limit; /* of an outlier */
  IsoTime unstarved_limit;
  IsoNumbers work;
  IsoTime work_limit;
  IsoThreadId thread;
  IsoTime on_thread; /* so far */
  IsoTime thread_sum;
} Lengths;

typedef struct {
  ISO_VECTOR (Lengths) regions;
  const IsoAnalysis *analysis; /* NULL for everything */
  const bool *wanted;          /* by function; NULL for all */
  IsoIdMap by_name;
  guint32 *by_stack; /* both give a region's index plus one */

  ISO_VECTOR (IsoSpanRef) rows; /* that have a span which counts */

  IsoStarving *starving;
  IsoRegionList *list; /* set for the second pass, which counts the outliers */
} Gatherer;

static void
count_outlier (Gatherer *self, guint32 region, IsoSpanRef span, IsoTime length)
{
  IsoRegionSummary *summary = &self->list->data[region];
  const Lengths *lengths = &self->regions.data[region];

  if (length > lengths->limit
          ? !iso_span_was_held_up (self->starving, span, lengths->unstarved_limit,
                                   lengths->work_limit)
          : iso_span_is_heavy (self->starving, span, lengths->limit, lengths->unstarved_limit,
                               lengths->work_limit)) {
    summary->n_outliers++;
    summary->excess += CLAMP (length - summary->median, 0, G_MAXINT64 - summary->excess);
  }
}

static void
add_length (Lengths *region, IsoThreadId thread, IsoTime length, IsoTime unstarved, IsoTime work)
{
  if (region->thread != thread)
    region->on_thread = 0;
  region->thread = thread;
  region->on_thread += MIN (length, G_MAXINT64 - region->on_thread);
  region->thread_sum = MAX (region->thread_sum, region->on_thread);
  iso_vector_push (&region->lengths, length);
  iso_vector_push (&region->unstarved, unstarved);
  iso_vector_push (&region->work, work);
}

/* Returns whether any of its spans counts. */
static bool
add_row (Gatherer *self, const IsoProfile *profile, guint32 lane, guint32 depth)
{
  IsoThreadId thread = profile->lanes.data[lane]->thread;
  const IsoSpanRow *row = &profile->lanes.data[lane]->rows.data[depth];
  IsoIndexRange spans = self->analysis != NULL
                            ? iso_selection_spans (self->analysis->selection, row)
                            : (IsoIndexRange){ 0, row->stack.len };

  bool any = false;

  for (gsize i = spans.first; i < spans.end; i++) {
    guint32 *region = &self->by_stack[row->stack.data[i]];

    if (*region == UNWANTED ||
        (self->analysis != NULL &&
         !iso_analysis_is_within (self->analysis, thread, row->start.data[i], row->end.data[i])))
      continue;

    if (*region == 0) {
      IsoFunctionId function = iso_stack_frame (profile, row->stack.data[i])->function;
      guint32 *named = iso_id_map_place (&self->by_name, profile->functions.data[function].name);

      if (*named == 0 && self->wanted != NULL && !self->wanted[function]) {
        *named = UNWANTED;
      } else if (*named == 0) {
        iso_vector_push (&self->regions, (Lengths){ function });
        *named = self->regions.len;
      }
      *region = *named;
    }
    if (*region == UNWANTED)
      continue;

    IsoSpanRef span = { lane, depth, i };
    IsoTime length = row->end.data[i] - row->start.data[i];

    any = true;
    if (self->list != NULL)
      count_outlier (self, *region - 1, span, length);
    else
      add_length (&self->regions.data[*region - 1], thread, length,
                  iso_span_unstarved_length (self->starving, span),
                  iso_span_team_work (self->starving, span));
  }
  return any;
}

static IsoRegionSummary
summarize (const IsoProfile *profile, Lengths *region)
{
  IsoTime *lengths = region->lengths.data;
  gsize n = region->lengths.len;
  IsoRegionSummary summary = { region->function, n, .thread_sum = region->thread_sum,
                               .median = iso_lengths_median (lengths, n) };

  summary.partly_timed =
      g_str_has_suffix (iso_function_name (profile, region->function), ISO_PARTLY_TIMED);
  region->limit = iso_lengths_outlier_limit (lengths, n);
  region->unstarved_limit = iso_lengths_outlier_limit (region->unstarved.data, n);
  region->work_limit = iso_lengths_outlier_limit (region->work.data, n);

  for (gsize i = 0; i < n; i++) {
    summary.sum += MIN (lengths[i], G_MAXINT64 - summary.sum);
    summary.longest = MAX (summary.longest, lengths[i]);
  }
  return summary;
}

static int
compare_sums (gconstpointer a, gconstpointer b, gpointer unused)
{
  return ISO_COMPARE (((const IsoRegionSummary *) b)->sum, ((const IsoRegionSummary *) a)->sum);
}

static void
add_lanes (Gatherer *self, const IsoProfile *profile)
{
  for (gsize i = 0; i < profile->lanes.len; i++) {
    const IsoLane *lane = profile->lanes.data[i];
    bool shown = self->analysis != NULL ? iso_analysis_selects_thread (self->analysis, lane->thread)
                                        : iso_thread_side (profile, lane->thread) == ISO_AFTER;

    for (gsize depth = 0; shown && depth < lane->rows.len; depth++) {
      if (add_row (self, profile, i, depth))
        iso_vector_push (&self->rows, (IsoSpanRef){ i, depth });
    }
  }
}

static IsoRegionList
list_regions (const IsoProfile *profile, const IsoAnalysis *analysis, const bool *wanted)
{
  g_autofree guint32 *by_stack = g_new0 (guint32, profile->stacks.parent.len);
  g_autoptr (IsoStarving) starving = iso_starving_new (profile);
  Gatherer gatherer = {
    .analysis = analysis, .wanted = wanted, .by_stack = by_stack, .starving = starving
  };
  IsoRegionList list = { 0 };

  add_lanes (&gatherer, profile);
  for (gsize i = 0; i < gatherer.regions.len; i++) {
    iso_vector_push (&list, summarize (profile, &gatherer.regions.data[i]));
    iso_vector_free (&gatherer.regions.data[i].lengths);
    iso_vector_free (&gatherer.regions.data[i].unstarved);
    iso_vector_free (&gatherer.regions.data[i].work);
  }
  gatherer.list = &list;
  for (gsize i = 0; i < gatherer.rows.len; i++)
    add_row (&gatherer, profile, gatherer.rows.data[i].lane, gatherer.rows.data[i].depth);
  iso_vector_free (&gatherer.rows);
  iso_vector_free (&gatherer.regions);
  iso_id_map_clear (&gatherer.by_name);
  iso_vector_sort (&list, compare_sums, NULL);
  return list;
}

IsoRegionList
iso_region_list_new (const IsoProfile *profile)
{
  return list_regions (profile, NULL, NULL);
}

IsoRegionList
iso_region_list_of_functions (const IsoProfile *profile, const bool *wanted)
{
  return list_regions (profile, NULL, wanted);
}

IsoRegionList
iso_region_list_of_selection (const IsoAnalysis *analysis)
{
  return list_regions (analysis->profile, analysis, NULL);
}

static int
interest (const IsoRegionList *list, gsize i)
{
  const IsoRegionSummary *region = &list->data[i];

  return !region->partly_timed && region->excess > list->data[0].sum / 50 ? 2 : region->count > 1;
}

gsize
iso_region_list_pick (const IsoRegionList *list)
{
  gsize best = 0;

  for (gsize i = 1; i < list->len; i++) {
    int order = ISO_COMPARE (interest (list, i), interest (list, best));

    if (order > 0 || (order == 0 && list->data[i].thread_sum > list->data[best].thread_sum))
      best = i;
  }
  return best;
}
