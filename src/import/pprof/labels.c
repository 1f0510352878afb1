#include "import/pprof/labels.h"

#include "base/decimal.h"

#define MAX_DIGITS 40

static const char *const pid_keys[] = { "pid", "process id", "process_id", "process.pid", NULL };
static const char *const tid_keys[] = { "tid", "thread id", "thread_id", "thread.id", NULL };
static const char *const name_keys[] = { "thread name", "thread_name", "thread.name",
                                         "thread_comm", "thread",      NULL };
static const char *const time_keys[] = { "end_timestamp_ns", "timestamp_ns", NULL };

static const IsoPprofLabel *
find_label (const IsoPprof *pprof, const IsoPprofSample *sample, const char *const *keys)
{
  for (gsize i = 0; i < sample->n_labels; i++) {
    IsoText key = iso_pprof_text (pprof, sample->labels[i]->key);

    for (const char *const *wanted = keys; *wanted != NULL; wanted++) {
      if (iso_text_equals (key, *wanted))
        return sample->labels[i];
    }
  }
  return NULL;
}

/* A number may be given as text. */
static gint64
find_number (const IsoPprof *pprof, const IsoPprofSample *sample, const char *const *keys)
{
  const IsoPprofLabel *label = find_label (pprof, sample, keys);
  gint64 number;

  if (label == NULL || label->text == 0)
    return label != NULL ? label->number : ISO_UNKNOWN;

  IsoText digits = iso_pprof_text (pprof, label->text);

  return iso_text_length (digits) <= MAX_DIGITS && iso_text_take_scaled (&digits, 0, &number) &&
                 iso_text_is_empty (digits)
             ? number
             : ISO_UNKNOWN;
}

IsoThreadId
iso_pprof_sample_thread (const IsoPprofStrings *strings, const IsoPprofSample *sample,
                         IsoIdMap *names)
{
  const IsoPprof *pprof = strings->pprof;
  const IsoPprofLabel *name = find_label (pprof, sample, name_keys);
  IsoThread thread = { find_number (pprof, sample, pid_keys),
                       find_number (pprof, sample, tid_keys) };

  if (name != NULL)
    thread.name = iso_pprof_intern (strings, name->text);
  if (thread.tid == ISO_UNKNOWN && thread.name != 0) {
    guint32 *part = iso_id_map_place (names, thread.name);

    if (*part == 0)
      *part = names->n_used;
    thread.part = *part;
  }
  return iso_builder_thread (strings->builder, thread);
}

IsoTime
iso_pprof_sample_time (const IsoPprof *pprof, const IsoPprofSample *sample)
{
  return find_number (pprof, sample, time_keys);
}
