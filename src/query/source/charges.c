#include "query/source/charges.h"

#include "base/id-hash.h"
#include "query/core/weigh.h"
#include "query/source/inlined-lines.h"

/* Libraries' calls are followed this deep for their purposes. */
#define MAX_DEPTH 16

typedef struct {
  const IsoAnalysis *analysis;

  IsoCharges *result;
  IsoIdHash index;
} Ledger;

static bool
charge_matches (const void *table, guint32 id, const void *key)
{
  return memcmp (&((const IsoCharge *) table)[id - 1].activity, key, sizeof (IsoActivity)) == 0;
}

static void
charge (Ledger *ledger, IsoActivity activity, IsoCost cost, gint64 samples)
{
  if (cost == 0)
    return;

  guint32 *id = iso_id_hash_place (&ledger->index, iso_hash_bytes (&activity, sizeof activity),
                                   charge_matches, ledger->result->charges.data, &activity);

  if (*id == 0) {
    iso_vector_push (&ledger->result->charges, (IsoCharge){ activity });
    *id = ledger->result->charges.len;
  }
  ledger->result->charges.data[*id - 1].cost += cost;
  ledger->result->charges.data[*id - 1].samples += samples;
}

static void
charge_stacks (Ledger *ledger)
{
  const IsoAnalysis *analysis = ledger->analysis;
  const IsoActivities *activities = iso_activities_of (analysis);
  g_autofree IsoNodeCost *costs = iso_new_large (IsoNodeCost, activities->all.len);
  bool counted = analysis->overall.samples != ISO_UNKNOWN;

  iso_weigh (analysis, activities->of_stack, costs);
  for (gsize i = 0; i < activities->all.len; i++)
    charge (ledger, activities->all.data[i], costs[i].self, counted ? costs[i].self_samples : 0);
}

static bool
is_own (const Ledger *ledger, IsoFunctionId function)
{
  return ledger->analysis->ownership->own_function[function] &&
         iso_analysis_purpose (ledger->analysis, function) == ISO_PURPOSE_NONE;
}

/* How a library's function divides its total. What is left over goes back into own code. */
typedef struct {
  float share[ISO_N_PURPOSES];
  IsoFunctionId culprit[ISO_N_PURPOSES];
} Mix;

static Mix
mix_callees (const Ledger *ledger, const Mix *mixes, const guint32 *mix_of, IsoFunctionId function)
{
  const IsoCallGraph *graph = ledger->analysis->graph;
  double self = (double) ledger->analysis->functions[function].self;
  double whole = self + (double) iso_call_graph_outflow (graph, function);
  float largest[ISO_N_PURPOSES] = { 0 };
  Mix mix = { { whole > 0 ? (float) (self / whole) : 1 } };

  for (guint32 i = graph->first_out[function]; whole > 0 && i < graph->first_out[function + 1];
       i++) {
    const IsoEdge *edge = &graph->edges[i];

    for (int p = 0; edge->callee != function && mix_of[edge->callee] != 0 && p < ISO_N_PURPOSES;
         p++) {
      const Mix *callee = &mixes[mix_of[edge->callee] - 1];
      float part = (float) ((double) edge->flow / whole) * callee->share[p];

      mix.share[p] += part;
      if (part > largest[p]) {
        largest[p] = part;
        mix.culprit[p] = callee->culprit[p];
      }
    }
  }
  return mix;
}

static Mix *
mix_libraries (const Ledger *ledger, guint32 *mix_of)
{
  const IsoAnalysis *analysis = ledger->analysis;
  ISO_VECTOR (Mix) mixes = { 0 };
  g_auto (IsoIds) open = { 0 };

  for (IsoFunctionId id = 1; id < analysis->profile->functions.len; id++) {
    if (!iso_figures_present (&analysis->functions[id]) || is_own (ledger, id))
      continue;

    IsoPurpose purpose = iso_analysis_purpose (ledger->analysis, id);

    iso_vector_extend (&mixes, mixes.len + 1);
    mix_of[id] = mixes.len;
    if (purpose == ISO_PURPOSE_NONE) {
      iso_vector_push (&open, id);
    } else {
      iso_vector_last (&mixes).share[purpose] = 1;
      iso_vector_last (&mixes).culprit[purpose] = id;
    }
  }
  for (int depth = 0; depth < MAX_DEPTH; depth++) {
    for (gsize i = 0; i < open.len; i++)
      mixes.data[mix_of[open.data[i]] - 1] = mix_callees (ledger, mixes.data, mix_of, open.data[i]);
  }
  return mixes.data;
}

static void
charge_arcs (Ledger *ledger)
{
  const IsoAnalysis *analysis = ledger->analysis;
  const IsoFrame *frames = analysis->profile->frames.data;
  g_autofree guint32 *mix_of = g_new0 (guint32, analysis->profile->functions.len);
  g_autofree Mix *mixes = mix_libraries (ledger, mix_of);
  g_autofree IsoCost *own_costs = g_new0 (IsoCost, analysis->profile->frames.len);

  for (gsize i = 0; i < analysis->arc_costs.self.len; i++) {
    const IsoSelfRow *row = &analysis->arc_costs.self.data[i];
    IsoFunctionId id = frames[row->frame].function;

    if (is_own (ledger, id))
      own_costs[row->frame] += row->cost;
    else if (analysis->flat)
      charge (ledger, (IsoActivity){ 0, 0, id, id, iso_analysis_purpose (ledger->analysis, id) },
              row->cost, 0);
  }
  for (IsoFrameId frame = 0; frame < analysis->profile->frames.len; frame++) {
    if (own_costs[frame] != 0)
      iso_vector_push (&ledger->result->charges,
                       (IsoCharge){ { frame, frame }, .cost = own_costs[frame] });
  }
  for (gsize i = 0; i < analysis->arc_costs.arcs.len; i++) {
    const IsoArcRow *row = &analysis->arc_costs.arcs.data[i];
    IsoFrameId site = row->arc.site;

    if (mix_of[row->arc.callee] == 0 || !is_own (ledger, frames[site].function))
      continue;

    const Mix *mix = &mixes[mix_of[row->arc.callee] - 1];

    for (IsoPurpose p = 0; p < ISO_N_PURPOSES; p++) {
      double cost = (double) row->cost * mix->share[p];

      charge (ledger, (IsoActivity){ site, site, row->arc.callee, mix->culprit[p], p },
              mix->share[p] < 1 ? (IsoCost) cost : row->cost, 0);
      ledger->result->estimated |= p != ISO_PURPOSE_NONE && mix->share[p] < 1 &&
                                   cost > (double) analysis->overall.total / 1000;
    }
  }
}

/* Removing frames takes the calls of libraries out of arcs. */
static IsoAnalysis *
with_all_frames (const IsoAnalysis *analysis)
{
  g_autoptr (IsoSelection) selection = iso_selection_copy (analysis->selection);

  for (gsize i = 0; analysis->tree == NULL && i < analysis->selection->transforms.len; i++) {
    IsoTransform transform = analysis->selection->transforms.data[i];

    if (!iso_transform_is_filter (transform))
      iso_selection_set_transform (selection, transform, false);
  }
  return iso_selection_equal (selection, analysis->selection)
             ? iso_analysis_ref (analysis)
             : iso_analysis_new_side (analysis->profile, selection, analysis->runs.side, analysis);
}

IsoCharges
iso_charges_new (const IsoAnalysis *analysis, IsoSourceFinder *finder)
{
  g_autoptr (IsoAnalysis) whole = with_all_frames (analysis);

  g_autoptr (IsoInlinedLines) inlined = iso_inlined_lines_new (analysis, finder);
  IsoCharges result = { .estimated = analysis->estimated };
  Ledger ledger = { whole, &result };

  (whole->tree != NULL ? charge_stacks : charge_arcs) (&ledger);
  iso_id_hash_clear (&ledger.index);
  for (gsize i = 0; i < result.charges.len; i++) {
    IsoFrame frame = whole->profile->frames.data[result.charges.data[i].activity.frame];

    if (inlined != NULL)
      iso_inlined_lines_lift (inlined, &frame);
    result.charges.data[i].place = iso_own_place (whole, frame);
  }
  return result;
}

void
iso_charges_clear (IsoCharges *charges)
{
  iso_vector_free (&charges->charges);
}
