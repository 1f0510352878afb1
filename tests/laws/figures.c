#include "laws/figures.h"

#include "query/groups.h"
#include "query/paths/path-tree.h"
#include "query/regions.h"
#include "query/source/places.h"

#include <math.h>

#define MAX_PATH_DEPTH 3

typedef struct {
  Figures *figures;
  const IsoAnalysis *both;
  const IsoAnalysis *side;
} Gathering;

/* Takes over the name. */
static void
add (const Gathering *gathering, char *name, IsoValue value)
{
  g_hash_table_insert (gathering->figures, name, g_memdup2 (&value, sizeof value));
}

static void
add_figures (const Gathering *gathering, const char *subject, const IsoFigures *figures)
{
  static const char *const measures[] = { "self",     "total",        "calls",
                                          "per call", "self samples", "samples" };

  for (IsoMeasure measure = 0; iso_figures_present (figures) && measure < G_N_ELEMENTS (measures);
       measure++)
    add (gathering, g_strconcat (subject, " ", measures[measure], NULL),
         iso_measure (gathering->side, figures, measure));
}

static void
add_paths (const Gathering *gathering, IsoDirection direction, IsoFunctionId root)
{
  const IsoProfile *profile = gathering->both->profile;
  g_autoptr (IsoPathTree) tree = iso_path_tree_new (gathering->both, direction, root);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (names, g_strconcat (direction == ISO_TO_CALLEES ? "down " : "up ",
                                       iso_function_name (profile, root), NULL));
  for (IsoPathId id = 0; id < tree->paths.len; id++) {
    if (tree->paths.data[id].depth < (root == 0 ? MAX_PATH_DEPTH : 1))
      iso_path_tree_expand (tree, id);

    const IsoPath *path = &tree->paths.data[id];

    if (id == 0)
      continue;
    g_ptr_array_add (names, g_strconcat (names->pdata[path->parent], ";",
                                         iso_function_name (profile, path->function), NULL));
    add_figures (gathering, names->pdata[id],
                 gathering->side == gathering->both ? &path->figures : &path->before);
  }
}

static void
add_modules (const Gathering *gathering)
{
  g_autoptr (IsoGroups) groups = iso_groups_new (gathering->side->profile, ISO_GROUP_BY_MODULE);
  g_autofree IsoFigures *figures = iso_groups_measure (groups, gathering->side);

  for (guint32 group = 1; group < groups->n_groups; group++)
    add_figures (gathering, iso_string_pool_get (&groups->names, group), &figures[group]);
}

static void
add_edges (const Gathering *gathering)
{
  const IsoProfile *profile = gathering->side->profile;
  g_autoptr (IsoCallGraph) graph = iso_call_graph_new (gathering->side);

  for (const IsoEdge *edge = graph->edges; edge < graph->edges + graph->n_edges; edge++) {
    for (IsoMeasure measure = ISO_TOTAL; measure <= ISO_CALLS; measure++)
      add (gathering,
           g_strdup_printf ("edge %s %s %s", iso_function_name (profile, edge->caller),
                            iso_function_name (profile, edge->callee),
                            measure == ISO_TOTAL ? "total" : "calls"),
           iso_measure_edge (gathering->side, edge, measure));
  }
}

static void
add_lines (const Gathering *gathering)
{
  const IsoProfile *profile = gathering->side->profile;
  g_autofree guint32 *place_of_frame = g_new0 (guint32, profile->frames.len);

  for (IsoFrameId id = 1; id < profile->frames.len; id++)
    place_of_frame[id] = profile->frames.data[id].function * 3 + profile->frames.data[id].line % 3;

  g_auto (IsoPlaces) places =
      iso_places_measure (gathering->side, place_of_frame, profile->functions.len * 3);

  for (guint i = 3; i < places.len; i++) {
    g_autofree char *name =
        g_strdup_printf ("line %s:%u", iso_function_name (profile, i / 3), i % 3);

    add_figures (gathering, name, &places.data[i].figures);
  }
}

static void
add_regions (const Gathering *gathering)
{
  const IsoProfile *profile = gathering->side->profile;
  g_autofree IsoRegionStats *stats = iso_region_stats_new (gathering->side, false);

  for (IsoFunctionId id = 1; id < profile->functions.len; id++) {
    for (IsoRegionMeasure measure = 0; measure <= ISO_REGION_WALL; measure++)
      add (gathering, g_strdup_printf ("region %s %d", iso_function_name (profile, id), measure),
           iso_measure_region (gathering->side, &stats[id], measure));
  }
}

Figures *
gather_figures (const IsoAnalysis *both, IsoSide side)
{
  Gathering gathering = { g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free), both,
                          side == ISO_BEFORE ? both->baseline : both };

  add (&gathering, g_strdup ("selection"), iso_measure_selection (gathering.side));
  add (&gathering, g_strdup ("whole"), iso_measure_whole (gathering.side));
  add (&gathering, g_strdup ("elapsed"), iso_measure_elapsed (gathering.side));
  for (IsoFunctionId id = 0; id < both->profile->functions.len; id++) {
    if (id != 0)
      add_figures (&gathering, iso_function_name (both->profile, id),
                   &gathering.side->functions[id]);
    add_paths (&gathering, ISO_TO_CALLEES, id);
    add_paths (&gathering, ISO_TO_CALLERS, id);
  }
  add_modules (&gathering);
  add_edges (&gathering);
  add_lines (&gathering);
  if (both->metric->evidence == ISO_EVIDENCE_SPANS)
    add_regions (&gathering);
  return gathering.figures;
}

IsoValue
figure_at (Figures *figures, const char *name)
{
  const IsoValue *value = g_hash_table_lookup (figures, name);

  return value != NULL ? *value : iso_value (0, ISO_UNIT_COUNT);
}

/* An estimate rounds each of the rows that make it up, of which there are at most this many. */
#define ROUNDING 40

/* A cost per call may be off by as large a part as this is of its total, or of its calls. */
#define ROUNDING_OF_PARTS 3

static long double
rounding_of (Figures *expected, const char *name)
{
  if (!g_str_has_suffix (name, "per call"))
    return ROUNDING;

  g_autofree char *subject = g_strndup (name, strlen (name) - strlen ("per call"));
  g_autofree char *total = g_strconcat (subject, "total", NULL),
                  *calls = g_strconcat (subject, "calls", NULL);

  return figure_at (expected, name).high * ROUNDING_OF_PARTS /
         MAX (MIN (figure_at (expected, total).low, figure_at (expected, calls).low), 1);
}

static void
assert_alike (Figures *expected, Figures *got, const char *name, Likeness likeness)
{
  IsoValue a = figure_at (expected, name), b = figure_at (got, name);
  bool rounded =
      likeness == BUT_FOR_SAMPLES && (iso_value_is_estimate (a) || iso_value_is_estimate (b));
  long double slack =
      rounded ? rounding_of (expected, name) + fabsl (a.high) / 100 : fabsl (a.high) * 1e-15L;
  bool both = g_hash_table_contains (expected, name) && g_hash_table_contains (got, name);

  /* A row whose total rounds to nothing isn't there, and has no quotient. */
  if ((likeness == BUT_FOR_SAMPLES && g_str_has_suffix (name, "samples")) ||
      (rounded && !both && g_str_has_suffix (name, "per call")))
    return;
  if (fabsl (a.low - b.low) > slack || fabsl (a.high - b.high) > slack ||
      (both && a.flags != b.flags))
    g_error ("%s: expected %.3Lf to %.3Lf with flags %d, got %.3Lf to %.3Lf with flags %d", name,
             a.low, a.high, a.flags, b.low, b.high, b.flags);
}

void
assert_same_figures (Figures *expected, Figures *got, Likeness likeness)
{
  Figures *const tables[] = { expected, got };
  GHashTableIter iter;

  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++) {
    g_hash_table_iter_init (&iter, tables[i]);
    for (gpointer name; g_hash_table_iter_next (&iter, &name, NULL);)
      assert_alike (expected, got, name, likeness);
  }
}
