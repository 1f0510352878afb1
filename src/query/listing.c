#include "query/listing.h"

#include "query/groups.h"
#include "query/names.h"
#include "query/path-tree.h"
#include "query/weigh.h"

static const char *
keep (IsoListing *listing, const char *name)
{
  return iso_arena_copy (&listing->names, name, strlen (name));
}

static void
add_row (IsoListing *listing, guint32 key, IsoFunctionId function, IsoFigures figures,
         bool estimated)
{
  const IsoAnalysis *analysis = listing->analysis;

  iso_vector_push (&listing->rows,
                   (IsoListingRow){ key, function, iso_function_name (analysis->profile, function),
                                    figures, estimated || analysis->estimated,
                                    estimated || analysis->all_estimated });
}

static void
add_columns (IsoListing *listing, const IsoIds *metrics)
{
  const IsoAnalysis *analysis = listing->analysis;
  IsoSelection selection = *analysis->selection;

  for (gsize i = 0; i < metrics->len; i++) {
    selection.metric = metrics->data[i];

    bool listed = selection.metric == analysis->selection->metric;

    for (gsize j = 0; j < i; j++)
      listed |= metrics->data[j] == selection.metric;
    if (!listed)
      iso_vector_push (&listing->columns,
                       iso_analysis_new (analysis->profile, &selection, analysis));
  }
}

static void
add_functions (IsoListing *listing, const bool *matches)
{
  const IsoAnalysis *analysis = listing->analysis;

  for (IsoFunctionId id = 1; id < analysis->profile->functions.len; id++) {
    bool present = iso_figures_present (&analysis->functions[id]);

    for (gsize i = 0; i < listing->columns.len; i++)
      present |= iso_figures_present (&listing->columns.data[i]->functions[id]);
    if (present && (matches == NULL || matches[id]))
      add_row (listing, id, id, analysis->functions[id], false);
  }
  listing->searched = matches != NULL;
  if (matches != NULL)
    listing->matched = iso_measure_functions (analysis, matches);
}

static void
add_groups (IsoListing *listing, IsoGrouping grouping)
{
  g_autoptr (IsoGroups) groups = iso_groups_new (listing->analysis->profile, grouping);
  g_autofree IsoFigures *figures = iso_groups_measure (groups, listing->analysis);

  for (guint32 group = 0; group < groups->n_groups; group++) {
    if (!iso_figures_present (&figures[group]))
      continue;
    add_row (listing, group, 0, figures[group], false);
    iso_vector_last (&listing->rows).name =
        keep (listing, iso_string_pool_get (&groups->names, group));
  }
}

static void
add_paths (IsoListing *listing)
{
  const IsoAnalysis *analysis = listing->analysis;

  for (IsoNodeId id = 1; id < analysis->tree->n_nodes; id++) {
    IsoFigures figures = iso_analysis_blank_figures (analysis);

    iso_figures_add_node (&figures, &analysis->nodes[id], true);
    figures.calls = iso_analysis_mean_calls (analysis, figures.calls);
    if (iso_figures_present (&figures))
      add_row (listing, id, analysis->tree->function[id], figures, false);
  }
}

static void
name_path (IsoListing *listing, IsoListingRow *row)
{
  const IsoCallTree *tree = listing->analysis->tree;
  g_autofree const char **names = g_new0 (const char *, tree->depth[row->key] + 1);

  for (IsoNodeId id = row->key; id != 0; id = tree->parent[id])
    names[tree->depth[id] - 1] = iso_function_name (listing->analysis->profile, tree->function[id]);

  g_autofree char *path = g_strjoinv (ISO_PATH_SEPARATOR, (char **) names);

  row->name = keep (listing, path);
}

static void
add_threads (IsoListing *listing)
{
  const IsoAnalysis *analysis = listing->analysis;
  g_autofree IsoFigures *figures = iso_weigh_threads (analysis);

  for (IsoThreadId id = 0; id < analysis->profile->threads.len; id++) {
    if (!iso_figures_present (&figures[id]))
      continue;

    g_autofree char *title = iso_thread_title (analysis->profile, id);

    add_row (listing, id, 0, figures[id], false);
    iso_vector_last (&listing->rows).name = keep (listing, title);
  }
}

static void
add_neighbours (IsoListing *listing, IsoDirection direction)
{
  g_autoptr (IsoPathTree) tree = iso_path_tree_new (listing->analysis, direction, listing->subject);

  iso_path_tree_expand (tree, 0);
  for (IsoPathId id = 1; id < tree->paths.len; id++) {
    const IsoPath *path = &tree->paths.data[id];

    add_row (listing, path->function, path->function, path->figures, path->estimated);
  }
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer by_total)
{
  const IsoListingRow *x = a, *y = b;
  int self = ISO_COMPARE (y->figures.self, x->figures.self),
      total = ISO_COMPARE (y->figures.total, x->figures.total);

  if (self == 0 && total == 0)
    return strcmp (x->name, y->name);
  return self == 0 || (total != 0 && *(const bool *) by_total) ? total : self;
}

IsoListing *
iso_listing_new (const IsoAnalysis *analysis, IsoListingRequest request)
{
  IsoListing *listing = g_new (IsoListing, 1);
  IsoListingKind kind = request.kind;

  *listing = (IsoListing){ iso_analysis_ref (analysis), kind, request.subject, *analysis->metric };
  if (kind == ISO_LIST_THREADS && analysis->baseline == NULL &&
      listing->metric.divisor % analysis->means.n_runs == 0)
    listing->metric.divisor /= analysis->means.n_runs;
  if (kind == ISO_LIST_FUNCTIONS)
    add_columns (listing, &request.columns);
  if (kind == ISO_LIST_FUNCTIONS)
    add_functions (listing, request.matches);
  else if (kind == ISO_LIST_PATHS)
    add_paths (listing);
  else if (kind == ISO_LIST_THREADS)
    add_threads (listing);
  else if (kind == ISO_LIST_CALLERS || kind == ISO_LIST_CALLEES)
    add_neighbours (listing, kind == ISO_LIST_CALLERS ? ISO_TO_CALLERS : ISO_TO_CALLEES);
  else
    add_groups (listing, kind == ISO_LIST_MODULES ? ISO_GROUP_BY_MODULE
                         : kind == ISO_LIST_FILES ? ISO_GROUP_BY_FILE
                                                  : ISO_GROUP_BY_CLASS);

  iso_vector_sort (&listing->rows, compare_rows, &request.by_total);
  if (request.limit > 0 && listing->rows.len > request.limit) {
    listing->n_left_out = listing->rows.len - request.limit;
    listing->rows.len = request.limit;
  }
  for (gsize i = 0; kind == ISO_LIST_PATHS && i < listing->rows.len; i++)
    name_path (listing, &listing->rows.data[i]);
  if (analysis->metric->evidence == ISO_EVIDENCE_SPANS &&
      (kind == ISO_LIST_FUNCTIONS || kind == ISO_LIST_PATHS)) {
    listing->regions = iso_region_stats_new (analysis, kind == ISO_LIST_PATHS);
    listing->spreads = iso_spreads_new (analysis);
  }
  return listing;
}

void
iso_listing_free (IsoListing *listing)
{
  iso_analysis_unref (listing->analysis);
  for (gsize i = 0; i < listing->columns.len; i++)
    iso_analysis_unref (listing->columns.data[i]);
  iso_vector_free (&listing->columns);
  iso_vector_free (&listing->rows);
  iso_vector_free (&listing->spreads);
  iso_arena_clear (&listing->names);
  g_free (listing->regions);
  g_free (listing);
}

const IsoFigures *
iso_listing_column_figures (const IsoListing *listing, const IsoAnalysis *column,
                            IsoFunctionId function)
{
  static const IsoFigures unknown = { ISO_UNKNOWN, ISO_UNKNOWN, ISO_UNKNOWN,
                                      ISO_UNKNOWN, ISO_UNKNOWN, ISO_UNKNOWN };
  const IsoFigures *figures = &column->functions[function];

  return column->metric->evidence != listing->analysis->metric->evidence &&
                 !iso_figures_present (figures)
             ? &unknown
             : figures;
}
