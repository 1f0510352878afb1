/* Puts what was collected into one run with the samples. */

#include "import/collected/state.h"

#include "base/error.h"
#include "model/quantity.h"

#include <glib/gi18n.h>

#define N_NAMED_IN_MESSAGE 5

typedef struct {
  IsoFunctionId function;
  gint64 count;
} Untimed;

static IsoTime
first_time (const IsoCollected *collected)
{
  IsoTime first =
      collected->events.len > 0 ? collected->events.data[0].time : collected->clock->time;

  for (gsize i = 0; i < collected->threads.len; i++) {
    if (collected->threads.data[i].spans.len > 0)
      first = MIN (first, collected->threads.data[i].spans.data[0].start);
  }
  return MAX (first, collected->forgotten_before);
}

/* A region may begin before the first sample, and then the samples move. */
static void
add_samples (IsoCollectedMaking *making, const IsoProfile *samples)
{
  g_autoptr (IsoMerge) merge = iso_merge_new (making->builder, samples);
  IsoProfile *profile = making->builder->profile;
  IsoTime origin = samples->tracks.len > 0 ? samples->runs.data[0].clock_origin : making->origin;

  making->origin = MIN (making->origin, origin);
  merge->from = making->origin - origin;
  iso_merge_append_run (merge, 0)->duration -= merge->from;
  iso_merge_description (merge);
  iso_merge_problems (merge, NULL);
  iso_merge_append_metrics (merge);
  iso_merge_evidence (merge);
  profile->default_metric = samples->default_metric;
  for (IsoModuleId id = 1; id < samples->modules.len; id++) {
    if (merge->modules[id] != 0)
      profile->modules.data[merge->modules[id]].incomplete = samples->modules.data[id].incomplete;
  }
}

/* A program that is over before the first sample is still worth seeing by its regions. */
static void
show_regions_alone (IsoCollectedMaking *making)
{
  IsoProfile *profile = making->builder->profile;
  IsoStringId no_samples = iso_builder_string (making->builder, _ ("the recording has no samples"));
  gsize n_kept = 0;

  profile->default_metric = making->metric;
  for (gsize i = 0; i < profile->problems.len; i++) {
    if (profile->problems.data[i].message != no_samples)
      profile->problems.data[n_kept++] = profile->problems.data[i];
  }
  profile->problems.len = n_kept;
}

/* In a build folder, they would pass for the user's code. */
static void
disown_collector (IsoProfile *profile)
{
  for (IsoModuleId id = 1; id < profile->modules.len; id++) {
    if (g_str_has_prefix (iso_path_last_part (iso_module_path (profile, id)), "libisotherm-"))
      profile->modules.data[id].kind = ISO_MODULE_LIBRARY;
  }
}

/* A region that never ended lasted at least until its thread was last seen. */
static void
add_threads (IsoCollectedMaking *making)
{
  IsoBuilder *builder = making->builder;
  const IsoProfile *profile = builder->profile;
  gsize n_threads = making->collected->threads.len, n_sampled = profile->threads.len;
  g_autofree IsoTime *last_samples = g_new0 (IsoTime, n_sampled);

  for (gsize i = 0; i < profile->tracks.len; i++) {
    const IsoTrack *track = profile->tracks.data[i];

    if (track->time.len > 0)
      last_samples[track->thread] =
          MAX (last_samples[track->thread], iso_vector_last (&track->time));
  }
  making->threads = g_new (IsoThreadId, n_threads);
  making->thread_ends = g_new (IsoTime, n_threads);
  for (gsize i = 0; i < n_threads; i++) {
    const IsoCollectedThread *thread = &making->collected->threads.data[i];
    IsoThreadId id = iso_builder_thread (builder, (IsoThread){ thread->pid, thread->tid });
    IsoThread *ours = &profile->threads.data[id];

    if (ours->process_name == 0)
      ours->process_name = iso_builder_string (builder, thread->process_name);
    if (thread->name != NULL)
      ours->name = iso_builder_string (builder, thread->name);
    if (ours->name == 0)
      ours->name = ours->process_name;
    making->threads[i] = id;
    making->thread_ends[i] =
        MAX (thread->now, making->origin + (id < n_sampled ? last_samples[id] : 0));
  }
}

static void
count_entries (IsoCollectedMaking *making, IsoMetricId metric, guint32 thread,
               const IsoCollectedFrames *frames, gint64 count)
{
  if (count > 0)
    iso_track_add (iso_builder_track (making->builder, making->threads[thread], metric),
                   iso_builder_stack (making->builder, 0, frames->frame), count);
}

/* Where some regions weren't timed, only a metric of its own can say how many there were. */
static void
add_entries (IsoCollectedMaking *making)
{
  const IsoCollected *collected = making->collected;
  IsoBuilder *builder = making->builder;
  IsoMetricId metric = iso_builder_metric (builder, iso_builder_string (builder, "entries"),
                                           ISO_UNIT_COUNT, ISO_EVIDENCE_SAMPLES);
  g_autofree gint64 *counts = g_new0 (gint64, collected->sites.len);

  builder->profile->metrics.data[metric].flags |= ISO_METRIC_SUMMED;
  builder->profile->metrics.data[metric].description = iso_builder_string (
      builder, collected->forgotten_before == 0
                   ? _ ("Entries into regions")
                   : _ ("Entries into regions, with untimed ones since the start"));
  for (guint32 i = 0; i < collected->threads.len; i++) {
    const IsoCollectedThread *thread = &collected->threads.data[i];

    for (gsize j = 0; j < 2 * thread->spans.len; j++) {
      guint32 site = thread->spans.data[j % thread->spans.len].site;
      guint32 row = iso_id_map_get (&collected->site_rows, site);

      if (j < thread->spans.len) {
        counts[row] += site != 0;
      } else {
        count_entries (making, metric, i, &making->frames[row], counts[row]);
        counts[row] = 0;
      }
    }
  }
  for (gsize i = 0; i < collected->tallies.len; i++) {
    const IsoCollectedTally *tally = &collected->tallies.data[i];

    count_entries (making, metric, tally->thread, iso_collected_frames (making, tally->site),
                   tally->count);
  }
}

static int
compare_untimed (gconstpointer a, gconstpointer b, gpointer unused)
{
  return ISO_COMPARE (((const Untimed *) b)->count, ((const Untimed *) a)->count);
}

static void
report_untimed (IsoCollectedMaking *making)
{
  const IsoProfile *profile = making->builder->profile;
  ISO_AUTO_VECTOR (Untimed) untimed = { 0 };
  g_autoptr (GString) names = g_string_new (NULL);
  gint64 total = 0;

  iso_vector_extend (&untimed, profile->functions.len);
  for (gsize i = 0; i < making->collected->tallies.len; i++) {
    const IsoCollectedTally *tally = &making->collected->tallies.data[i];
    IsoFunctionId id =
        profile->frames.data[iso_collected_frames (making, tally->site)->timed_frame].function;

    untimed.data[id] = (Untimed){ id, untimed.data[id].count + tally->count };
    total += tally->count;
  }
  if (total == 0)
    return;
  iso_vector_sort (&untimed, compare_untimed, NULL);
  for (gsize i = 0; i <= N_NAMED_IN_MESSAGE && i < untimed.len && untimed.data[i].count > 0; i++)
    g_string_append_printf (
        names, "%s%s", i > 0 ? ", " : "",
        i < N_NAMED_IN_MESSAGE ? iso_function_name (profile, untimed.data[i].function) : "…");
  g_string_replace (names, ISO_PARTLY_TIMED, "", 0);
  iso_builder_add_problem (
      making->builder, -1, NULL,
      _ ("%s short, frequent regions were counted but not timed, as that would have slowed the "
         "program. The metric “entries” has their numbers, and their time counts as their "
         "callers’: %s"),
      iso_format_count (total).text, names->str);
  add_entries (making);
}

static void
report_losses (const IsoCollectedMaking *making, bool ended)
{
  const IsoCollected *collected = making->collected;
  IsoBuilder *builder = making->builder;

  if (collected->n_dropped > 0)
    iso_builder_add_problem (
        builder, -1, NULL,
        _ ("Some marks or samples were dropped (%s), because they came too fast, were nested "
           "too deeply or interrupted another"),
        iso_format_count ((gint64) collected->n_dropped).text);
  if (collected->n_past_limit > 0)
    iso_builder_add_problem (
        builder, -1, _ ("Record a shorter run, keep only its end, or skip a domain"),
        _ ("The program’s last marks were dropped (%s), because the others filled the memory that "
           "is set aside for them"),
        iso_format_count ((gint64) collected->n_past_limit).text);
  if (collected->n_foreign_times > 0)
    iso_builder_add_problem (builder, -1, NULL,
                             _ ("ITT calls that bring times of another clock were left out (%s)"),
                             iso_format_count ((gint64) collected->n_foreign_times).text);
  if (collected->n_damaged > 0)
    iso_builder_add_problem (
        builder, -1, _ ("Look for a write out of bounds in the program"), "%s",
        _ ("Some regions are missing, because the program overwrote the memory "
           "that they were recorded in"));
  if (ended && making->n_unfinished > 0)
    iso_builder_add_problem (
        builder, -1, NULL,
        ngettext (
            "%s region never ended, and is shown up to the last that was seen of its thread",
            "%s regions never ended, and are shown up to the last that was seen of their threads",
            making->n_unfinished),
        iso_format_count ((gint64) making->n_unfinished).text);
}

static bool
has_spans (const IsoCollected *collected)
{
  for (gsize i = 0; i < collected->threads.len; i++) {
    if (collected->threads.data[i].spans.len > 0)
      return true;
  }
  return false;
}

IsoProfile *
iso_collected_make_profile (IsoCollected *collected, const IsoProfile *samples, bool ended,
                            GError **error)
{
  if (samples != NULL &&
      (iso_collected_summary (collected).is_empty ||
       (samples->tracks.len > 0 && samples->runs.data[0].clock_origin == ISO_UNKNOWN)))
    return iso_profile_ref (samples);

  g_autoptr (IsoBuilder) builder = iso_builder_new ();

  iso_collected_sort_events (collected);

  IsoCollectedMaking making = { collected, builder, first_time (collected), samples != NULL };

  if (samples != NULL)
    add_samples (&making, samples);
  else
    builder->profile->format = iso_builder_string (builder, "regions");
  builder->keeps_times = true;
  builder->profile->runs.data[0].clock_origin = making.origin;
  if (samples == NULL || has_spans (collected)) {
    making.metric = iso_builder_metric (builder, iso_builder_string (builder, "time"),
                                        ISO_UNIT_NANOSECONDS, ISO_EVIDENCE_SPANS);
    builder->profile->metrics.data[making.metric].description =
        iso_builder_string (builder, _ ("Time in regions"));
  }
  if (samples != NULL && ended && samples->metrics.data[samples->default_metric].total == 0 &&
      has_spans (collected))
    show_regions_alone (&making);
  add_threads (&making);
  iso_collected_add_frames (&making);
  disown_collector (builder->profile);
  iso_collected_index_keys (&making);
  iso_collected_add_lanes (&making);
  iso_collected_add_events (&making);
  report_untimed (&making);
  report_losses (&making, ended);
  g_free (making.threads);
  g_free (making.thread_ends);
  g_free (making.frames);
  iso_vector_free (&making.keys);
  g_hash_table_unref (making.late_arguments);
  return iso_builder_finish (builder, error);
}
