#include "query/threads.h"

#include "model/processes.h"
#include "query/core/weigh.h"

/* Filtered arcs no longer know their thread, so each is analysed by itself. Their estimates are
 * then made to add up to the whole's. */
static void
weigh_filtered_arcs (const IsoAnalysis *analysis, IsoFigures *figures)
{
  const IsoProfile *profile = analysis->profile;
  g_autoptr (IsoSelection) alone = iso_selection_copy (analysis->selection);
  long double sum = 0, reached = 0;
  IsoCost given = 0;

  for (IsoThreadId id = 0; id < profile->threads.len; id++)
    iso_selection_show_thread (alone, id, false);
  for (IsoThreadId id = 0; id < profile->threads.len; id++) {
    if (!iso_analysis_selects_thread (analysis, id))
      continue;
    iso_selection_show_thread (alone, id, true);

    g_autoptr (IsoAnalysis) thread =
        iso_analysis_new_side (profile, alone, analysis->runs.side, analysis);

    sum += figures[id].self = thread->overall.total;
    figures[id].estimated = thread->all_estimated;
    iso_selection_show_thread (alone, id, false);
  }
  for (IsoThreadId id = 0; sum > 0 && analysis->all_estimated && id < profile->threads.len; id++) {
    reached += figures[id].self;
    figures[id].self = (IsoCost) (reached * analysis->overall.total / sum + 0.5L) - given;
    given += figures[id].self;
  }
}

IsoFigures *
iso_weigh_threads (const IsoAnalysis *analysis)
{
  gsize n = analysis->profile->threads.len;
  IsoFigures *figures = iso_analysis_blank_table (analysis, n);
  g_autofree IsoNodeCost *bins = iso_weigh_each_thread (analysis);

  for (IsoThreadId id = 0; id < n; id++) {
    figures[id].calls = ISO_UNKNOWN;
    iso_figures_add_node (
        &figures[id],
        &(IsoNodeCost){ bins[id].self, 0, bins[id].self_samples, bins[id].self_samples }, true);
  }
  if (analysis->metric->evidence == ISO_EVIDENCE_ARCS &&
      !iso_selection_same_transforms (analysis->selection, &(IsoSelection){ 0 }, true))
    weigh_filtered_arcs (analysis, figures);
  for (IsoThreadId id = 0; id < n; id++)
    figures[id].total = figures[id].total_max = figures[id].self;
  return figures;
}

/* `groups` gives each thread's; NULL for their roles. */
static IsoFigures *
weigh_groups (const IsoAnalysis *analysis, const IsoThreadId *groups)
{
  IsoFigures *figures = iso_weigh_threads (analysis);

  for (IsoThreadId id = 0; id < analysis->profile->threads.len; id++) {
    IsoFigures *role =
                   &figures[groups != NULL ? groups[id] : analysis->profile->threads.data[id].role],
               *own = &figures[id];
    guint32 samples = MAX (own->samples, 0);

    if (role == own)
      continue;
    iso_figures_add_node (role, &(IsoNodeCost){ own->self, own->self, samples, samples }, true);
    role->estimated |= own->estimated;
    *own = iso_analysis_blank_figures (analysis);
  }
  return figures;
}

IsoFigures *
iso_weigh_roles (const IsoAnalysis *analysis)
{
  return weigh_groups (analysis, NULL);
}

IsoFigures *
iso_weigh_processes (const IsoAnalysis *analysis)
{
  g_autofree IsoThreadId *processes = iso_profile_find_processes (analysis->profile);

  return weigh_groups (analysis, processes);
}

guint32
iso_count_threads (const IsoProfile *profile, const IsoSelection *selection)
{
  g_autofree bool *seen = g_new0 (bool, profile->threads.len);
  guint32 n = 0, n_stages = 0;

  for (IsoThreadId id = 0; id < profile->threads.len; id++) {
    const IsoThread *thread = &profile->threads.data[id];

    if (seen[thread->role] || iso_thread_side (profile, id) != ISO_AFTER ||
        !iso_selection_shows_thread (selection, id))
      continue;
    seen[thread->role] = true;
    *(thread->stage == 0 ? &n : &n_stages) += 1;
  }
  return n > 0 ? n : n_stages;
}

guint32
iso_count_roles (const IsoProfile *profile, const IsoSelection *selection, guint32 *n_shown)
{
  g_autofree bool *seen = g_new0 (bool, profile->threads.len);
  guint32 n = 0;

  *n_shown = 0;
  for (IsoThreadId id = 0; id < profile->threads.len; id++) {
    IsoThreadId role = profile->threads.data[id].role;

    if (seen[role] || iso_thread_side (profile, id) != ISO_AFTER)
      continue;
    seen[role] = true;
    n++;
    *n_shown += iso_selection_shows_thread (selection, id);
  }
  return n;
}
