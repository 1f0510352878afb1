#include "import/perf/trim.h"

#include "import/perf/ended-threads.h"
#include "import/perf/settled-waits.h"

/* A thread that has waited since before the cut needs the switch, its samples and its wake-up. */
#define SWITCHES_TO_KEEP 4

static void
trim_track (IsoTrack *track, IsoTime from)
{
  gsize n_kept = 0;

  if (track->time.len == 0)
    return;
  for (gsize i = 0; i < track->time.len; i++) {
    track->time.data[n_kept] = track->time.data[i];
    track->stack.data[n_kept] = track->stack.data[i];
    track->weight.data[n_kept] = track->weight.data[i];
    if (i < track->processor.len)
      track->processor.data[n_kept] = track->processor.data[i];
    n_kept += track->time.data[i] >= from;
  }
  track->processor.len = MIN (track->processor.len, n_kept);
  track->time.len = track->stack.len = track->weight.len = n_kept;
}

static void
trim_tracks (IsoBuilder *builder, IsoTime from)
{
  IsoProfile *profile = builder->profile;
  gsize n_kept = 0;

  for (gsize i = 0; i < profile->tracks.len; i++) {
    IsoTrack *track = profile->tracks.data[i];

    trim_track (track, from);
    if (track->stack.len > 0)
      profile->tracks.data[n_kept++] = track;
    else
      iso_track_free (track);
  }
  profile->tracks.len = n_kept;
  iso_perf_index_tracks (builder);
}

static int
compare_times (gconstpointer a, gconstpointer b, gpointer unused)
{
  return ISO_COMPARE (((const IsoPerfSwitch *) a)->time, ((const IsoPerfSwitch *) b)->time);
}

static void
trim_switches (IsoPerfRecording *recording, IsoTime from)
{
  ISO_AUTO_VECTOR (IsoPerfSwitch) old = { 0 };
  g_auto (IsoIdMap) n_wanted = { 0 }; /* of each thread, plus one */
  gsize n_kept = 0;

  for (gsize i = 0; i < recording->switches.len; i++) {
    if (recording->switches.data[i].time < from)
      iso_vector_push (&old, recording->switches.data[i]);
    else
      recording->switches.data[n_kept++] = recording->switches.data[i];
  }
  recording->switches.len = n_kept;
  iso_vector_sort (&old, compare_times, NULL);

  /* A thread that has exited may still switch. */
  for (gsize i = 0; i < old.len; i++) {
    const IsoPerfSwitch *event = &old.data[i];
    guint32 *count = iso_id_map_place (&n_wanted, event->tid);

    if (*count == 0 || event->kind == ISO_PERF_SWITCH_BIRTH || event->kind == ISO_PERF_SWITCH_EXIT)
      *count = event->kind == ISO_PERF_SWITCH_EXIT ? 1 : SWITCHES_TO_KEEP + 1;
  }
  for (gsize i = old.len; i-- > 0;) {
    guint32 *count = iso_id_map_place (&n_wanted, old.data[i].tid);

    if (*count > 1) {
      *count = old.data[i].kind == ISO_PERF_SWITCH_BIRTH ? 1 : *count - 1;
      iso_vector_push (&recording->switches, old.data[i]);
    }
  }
}

/* Marks each stack that is referred to, or else replaces it by what the map gives. */
static inline void
visit_stack (IsoStackId *stack, IsoStackId *map, bool marking)
{
  if (marking)
    map[*stack] = 1;
  else
    *stack = map[*stack];
}

static void
visit_stacks (IsoPerfRecording *recording, IsoStackId *map, bool marking)
{
  const IsoProfile *profile = recording->builder->profile;

  for (gsize i = 0; i < profile->tracks.len; i++) {
    for (gsize j = 0; j < profile->tracks.data[i]->stack.len; j++)
      visit_stack (&profile->tracks.data[i]->stack.data[j], map, marking);
  }
  for (gsize i = 0; i < recording->switches.len; i++)
    visit_stack (&recording->switches.data[i].stack, map, marking);
  for (gsize i = 0; i < recording->unfinished.rows.len; i++)
    visit_stack (&recording->unfinished.rows.data[i].row.stack, map, marking);
}

void
iso_perf_drop_unused_stacks (IsoPerfRecording *recording)
{
  IsoStackTable *stacks = &recording->builder->profile->stacks;
  g_auto (IsoStackTable) old = *stacks;
  g_autofree IsoStackId *map = g_new0 (IsoStackId, old.parent.len);

  visit_stacks (recording, map, true);
  for (IsoStackId id = old.parent.len - 1; id > 0; id--)
    map[old.parent.data[id]] |= map[id];
  map[0] = 0;
  iso_stack_table_init (stacks);
  for (IsoStackId id = 1; id < old.parent.len; id++) {

    if (map[id] != 0)
      map[id] = iso_stack_table_intern (stacks, map[old.parent.data[id]], old.frame.data[id]);
  }
  visit_stacks (recording, map, false);
  iso_id_map_clear (&recording->unfinished.user_stacks);
}

void
iso_perf_trim (IsoPerfRecording *recording, IsoTime from)
{
  if (from <= 0)
    return;
  trim_tracks (recording->builder, from);
  trim_switches (recording, from);
  iso_perf_trim_settled_waits (recording, from);
  iso_run_delays_trim (&recording->run_delays, from);
  iso_perf_drop_unused_stacks (recording);
  iso_perf_forget_ended_threads (recording, from);
  for (gsize i = 0; i < recording->modules.all.len; i++) {
    if (recording->modules.all.data[i]->resolver != NULL)
      iso_resolver_forget_units (recording->modules.all.data[i]->resolver);
  }
}
