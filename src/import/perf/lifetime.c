#include "import/perf/recording.h"

#include "base/limits.h"

/* Such a recording ends with Ctrl+C or with “sleep”, wherever the programs have got to. */
static bool
watches_running_programs (const IsoPerfRecording *recording)
{
  const IsoPerfHeader *header = &recording->header;

  for (gsize i = 0; i < header->events.all.len; i++) {
    if (header->events.all.data[i].starts_with_program)
      return false;
  }
  return header->perf_arguments != NULL &&
         (recording->history.first_exec == 0 ||
          g_strv_contains ((const char *const *) header->perf_arguments, "sleep"));
}

void
iso_perf_note_lifetime (IsoPerfRecording *recording)
{
  const IsoProfile *profile = recording->builder->profile;
  const IsoPerfEvent *event = &recording->header.events.all.data[0];
  IsoRun *run = &profile->runs.data[0];
  IsoTime start = (IsoTime) MIN (recording->history.first_exec, ISO_MAX_COST), end = 0;

  if (!iso_perf_is_timed (recording))
    return;
  if (event->monotonic_clock)
    run->clock_origin = 0;
  if (recording->attachment != NULL && !recording->growing)
    end = recording->attachment->to;
  recording->tally.last_time = MAX (recording->tally.last_time, end);
  if (profile->tracks.len == 0)
    return;
  for (gsize i = 0; i < recording->switches.len; i++) {
    if (recording->switches.data[i].kind == ISO_PERF_SWITCH_EXIT)
      end = MAX (end, recording->switches.data[i].time);
  }

  run->duration = end;
  run->partial = watches_running_programs (recording);

  /* After a delay or a pause, sampling began later than the program did. */
  if (event->starts_with_program && start > 0 && start < end)
    run->elapsed = end - start;
}
