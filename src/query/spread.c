#include "model/span-ref.h"
#include "query/regions.h"

typedef struct {
  IsoTime work;
  IsoTime longest;
  guint32 n_threads;
} Loads;

static int
compare_spans (IsoSpanRef a, IsoSpanRef b)
{
  return a.lane != b.lane ? ISO_COMPARE (a.lane, b.lane)
                          : ISO_COMPARE (iso_pair (a.depth, a.index), iso_pair (b.depth, b.index));
}

static int
compare_links (gconstpointer a, gconstpointer b, gpointer unused)
{
  const IsoLink *x = a, *y = b;
  int order = compare_spans (x->from, y->from);

  return order != 0 ? order : ISO_COMPARE (x->to.lane, y->to.lane);
}

static int
compare_spreads (gconstpointer a, gconstpointer b, gpointer unused)
{
  return ISO_COMPARE (((const IsoSpread *) b)->wall, ((const IsoSpread *) a)->wall);
}

static void
add_load (Loads *loads, IsoTime load)
{
  loads->work += load;
  loads->longest = MAX (loads->longest, load);
  loads->n_threads += load > 0;
}

/* The thread that hands work out usually does a part of it too. */
static IsoTime
own_load (const IsoProfile *profile, IsoSpanRef span)
{
  if (span.depth + 1 == profile->lanes.data[span.lane]->rows.len)
    return 0;

  const IsoSpanRow *row = iso_span_row (profile, span), *below = row + 1;
  IsoTime load = 0;

  for (gsize i = iso_lower_bound (below->start.data, below->start.len, row->start.data[span.index]);
       i < below->end.len && below->end.data[i] <= row->end.data[span.index]; i++)
    load += below->end.data[i] - below->start.data[i];
  return load;
}

/* `links` are all that start in one span, ordered by lane. */
static Loads
sum_loads (const IsoProfile *profile, const IsoLink *links, gsize n)
{
  Loads loads = { 0 };
  IsoTime load = 0;

  add_load (&loads, own_load (profile, links[0].from));
  for (gsize i = 0; i < n; i++) {
    load += iso_span_length (profile, links[i].to);
    if (i + 1 == n || links[i + 1].to.lane != links[i].to.lane) {
      add_load (&loads, load);
      load = 0;
    }
  }
  return loads;
}

static bool
is_selected (const IsoAnalysis *analysis, IsoSpanRef span)
{
  const IsoSpanRow *row = iso_span_row (analysis->profile, span);
  IsoStackId stack = row->stack.data[span.index];

  return iso_analysis_selects_lane (analysis, analysis->profile->lanes.data[span.lane]) &&
         iso_analysis_keeps (analysis, stack) &&
         iso_analysis_is_within (analysis, analysis->profile->lanes.data[span.lane]->thread,
                                 row->start.data[span.index], row->end.data[span.index]) &&
         row->start.data[span.index] < analysis->selection->to &&
         row->end.data[span.index] > analysis->selection->from;
}

/* The load of a span that hands nothing out. */
static IsoTime
load_alone (const IsoProfile *profile, IsoSpanRef span)
{
  IsoTime load = own_load (profile, span);

  return load > 0 ? load : iso_span_length (profile, span);
}

static guint64
loop_of (const IsoProfile *profile, IsoStackId stack)
{
  return iso_pair (iso_stack_frame (profile, stack)->function,
                   iso_stack_frame (profile, profile->stacks.parent.data[stack])->function);
}

/* Adds how the span differs from one that ran alone, as which add_spans () counts each. */
static void
add_sharing (const IsoProfile *profile, const IsoLink *links, gsize n, IsoSpreads *spreads,
             IsoIdMap *index)
{
  guint64 loop =
      loop_of (profile, iso_span_row (profile, links[0].from)->stack.data[links[0].from.index]);
  guint32 *place = iso_id_map_place (index, loop);
  Loads loads = sum_loads (profile, links, n);
  IsoTime alone = load_alone (profile, links[0].from);

  if (*place == 0) {
    iso_vector_push (spreads, (IsoSpread){ loop >> 32, (guint32) loop });
    *place = spreads->len;
  }

  IsoSpread *spread = &spreads->data[*place - 1];

  spread->max_threads = MAX (spread->max_threads, loads.n_threads);
  spread->work += loads.work - alone;
  spread->longest += loads.longest - alone;
}

static void
add_spans (const IsoAnalysis *analysis, IsoSpreads *spreads, const IsoIdMap *index)
{
  const IsoProfile *profile = analysis->profile;
  g_autofree guint32 *place_of_stack = g_new0 (guint32, profile->stacks.parent.len);
  IsoSpanRef span;

  for (IsoStackId stack = 1; stack < profile->stacks.parent.len; stack++)
    place_of_stack[stack] = iso_id_map_get (index, loop_of (profile, stack));
  for (span.lane = 0; span.lane < profile->lanes.len; span.lane++) {
    for (span.depth = 0; span.depth < profile->lanes.data[span.lane]->rows.len; span.depth++) {
      const IsoIds *stacks = &iso_span_row (profile, span)->stack;

      for (span.index = 0; span.index < stacks->len; span.index++) {
        guint32 place = place_of_stack[stacks->data[span.index]];

        if (place == 0 || !is_selected (analysis, span))
          continue;

        IsoSpread *spread = &spreads->data[place - 1];
        IsoTime load = load_alone (profile, span);

        spread->count++;
        spread->wall += iso_span_length (profile, span);
        spread->work += load;
        spread->longest += load;
      }
    }
  }
}

IsoSpreads
iso_spreads_new (const IsoAnalysis *analysis)
{
  const IsoProfile *profile = analysis->profile;
  ISO_AUTO_VECTOR (IsoLink) links = { 0 };
  g_auto (IsoIdMap) index = { 0 };
  IsoSpreads spreads = { 0 };

  for (gsize i = 0; i < profile->links.len; i++) {
    if (profile->links.data[i].kind == ISO_LINK_STARTS &&
        is_selected (analysis, profile->links.data[i].from))
      iso_vector_push (&links, profile->links.data[i]);
  }
  iso_vector_sort (&links, compare_links, NULL);
  for (gsize first = 0, end = 0; first < links.len; first = end) {
    while (end < links.len && compare_spans (links.data[end].from, links.data[first].from) == 0)
      end++;
    add_sharing (profile, links.data + first, end - first, &spreads, &index);
  }
  if (spreads.len > 0)
    add_spans (analysis, &spreads, &index);
  for (gsize i = 0; i < spreads.len; i++) {
    IsoSpread *spread = &spreads.data[i];

    spread->evenness = spread->longest > 0
                           ? (double) spread->work / spread->max_threads / (double) spread->longest
                           : 1;
  }
  iso_vector_sort (&spreads, compare_spreads, NULL);
  return spreads;
}
