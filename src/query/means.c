#include "query/means.h"

#include "model/runs.h"

#include <glib/gi18n.h>

static guint64
bit_of (const IsoThread *thread)
{
  return (guint64) 1 << MIN (thread->run, ISO_MAX_RUNS - 1);
}

/* A baseline lies on the threads of the other side, and has that one's terms once for each run. */
static guint32
count_runs (const IsoProfile *profile, IsoMetricId id)
{
  for (IsoMetricId after = 0; after < profile->metrics.len; after++) {
    const IsoMetric *metric = &profile->metrics.data[after];

    if (metric->baseline == id)
      return CLAMP (profile->metrics.data[id].terms.len / MAX (metric->terms.len, 1), 1,
                    ISO_MAX_RUNS);
  }
  return iso_metric_count_runs (profile, id);
}

IsoMeans
iso_means_of (const IsoProfile *profile, const IsoSelection *selection, IsoMetricId id)
{
  const IsoMetric *metric = &profile->metrics.data[id];
  guint32 n_all = count_runs (profile, id);
  IsoMeans means = { n_all, ((guint64) 1 << n_all) - 1, *metric };
  guint64 shown = 0;

  if (n_all == 1 || metric->divisor % n_all != 0 || metric->baseline != ISO_NO_METRIC ||
      (metric->flags & ISO_METRIC_HIDDEN))
    return means;

  g_autofree bool *measured = iso_metric_find_threads (profile, id);

  for (IsoThreadId thread = 0; thread < profile->threads.len; thread++) {
    if (measured[thread] && iso_selection_shows_thread (selection, thread))
      shown |= bit_of (&profile->threads.data[thread]);
  }
  if ((shown & means.runs) != 0) {
    means.runs &= shown;
    means.n_runs = __builtin_popcountll (means.runs);
    means.metric.divisor = metric->divisor / n_all * means.n_runs;
  }
  return means;
}

void
iso_means_append_note (const IsoMeans *means, GString *text)
{
  if (means->n_runs > 1)
    g_string_append_printf (
        text, ngettext (" (mean of %u run)", " (mean of %u runs)", means->n_runs), means->n_runs);
}

/* A baseline's arcs were averaged when it was joined, as its threads then stand for other runs. */
gint64
iso_means_part (const IsoMeans *means, const IsoThread *thread, gint64 count)
{
  if (means->metric.flags & ISO_METRIC_HIDDEN)
    return count;
  return iso_part_of_mean (count, __builtin_popcountll (means->runs & (bit_of (thread) - 1)),
                           means->n_runs);
}

/* For each thread, a number that those in the same place of other runs share: the place is a name,
 * a part, and a turn among the namesakes. */
static guint32 *
find_roles (const IsoProfile *profile)
{
  guint32 *roles = g_new (guint32, profile->threads.len);
  g_auto (IsoIdMap) names = { 0 }, turns = { 0 }, known = { 0 };

  for (IsoThreadId id = 0; id < profile->threads.len; id++) {
    const IsoThread *thread = &profile->threads.data[id];
    guint32 *name = iso_id_map_place (&names, iso_pair (thread->name, thread->part));

    *name = *name != 0 ? *name : id + 1;

    guint32 turn = ++*iso_id_map_place (&turns, iso_pair (*name, thread->run));
    guint32 *role = iso_id_map_place (&known, iso_pair (*name, turn));

    *role = *role != 0 ? *role : id + 1;
    roles[id] = *role - 1;
  }
  return roles;
}

void
iso_means_widen_choice (const IsoProfile *profile, bool *threads)
{
  if (profile->metrics.data[profile->default_metric].baseline == ISO_NO_METRIC)
    return;

  g_autofree guint32 *roles = find_roles (profile);

  for (IsoThreadId id = 0; id < profile->threads.len; id++)
    threads[roles[id]] |= threads[id];
  for (IsoThreadId id = 0; id < profile->threads.len; id++)
    threads[id] = threads[roles[id]];
}

void
iso_means_choose_threads (const IsoProfile *profile, IsoSelection *selection, bool *chosen,
                          bool shown, bool alone)
{
  iso_means_widen_choice (profile, chosen);
  for (IsoThreadId thread = 0; thread < profile->threads.len; thread++) {
    if (chosen[thread] || alone)
      iso_selection_show_thread (selection, thread, chosen[thread] && shown);
  }
}
