/* V8's profiles inside a trace: one "CpuProfile" event, or a "Profile" and its "ProfileChunk"s. */

#include "import/chrome/trace.h"
#include "import/json/values.h"
#include "import/v8/profile.h"

bool
iso_trace_add_chunk (IsoTrace *trace, const IsoTraceEvent *event, IsoTime time)
{
  bool whole = iso_text_equals (event->name, "\"CpuProfile\"");
  bool starts = iso_text_equals (event->name, "\"Profile\"");

  if (!whole && !starts && !iso_text_equals (event->name, "\"ProfileChunk\""))
    return false;

  IsoText data = iso_json_find_member (event->arguments, "data");
  gsize length = iso_text_length (data);
  const char *copy = iso_arena_copy (&trace->arena, data.start, length);
  IsoTraceChunk chunk = { time, whole ? 0 : ISO_TRACE_KEY (trace, event->pid, event->id),
                          iso_trace_find_thread (trace, event), starts,
                          (IsoText){ copy, copy + length } };

  if (length > 0)
    iso_vector_push (&trace->chunks, chunk);
  return length > 0 || !iso_text_is_empty (event->id);
}

static int
compare_chunks (gconstpointer a, gconstpointer b, gpointer unused)
{
  const IsoTraceChunk *x = a, *y = b;

  if (x->key != y->key)
    return ISO_COMPARE (x->key, y->key);
  return x->time != y->time ? ISO_COMPARE (x->time, y->time) : ISO_COMPARE (y->starts, x->starts);
}

void
iso_trace_finish_chunks (IsoTrace *trace)
{
  g_autoptr (IsoV8Profiles) profiles = iso_v8_profiles_new (trace->builder);
  IsoV8Profile *profile = NULL;

  iso_vector_sort (&trace->chunks, compare_chunks, NULL);
  for (gsize i = 0; i < trace->chunks.len && iso_builder_goes_on (trace->builder); i++) {
    IsoTraceChunk *chunk = &trace->chunks.data[i];
    /* The first event is on the thread that was profiled, and the rest on the profiler's own. */
    if (i == 0 || chunk->key == 0 || chunk->starts || chunk->key != chunk[-1].key)
      profile = iso_v8_profiles_start (profiles, iso_trace_use_thread (trace, chunk->thread),
                                       chunk->time);
    trace->n_incomplete += !iso_v8_profile_take (profile, &chunk->data);
  }
  iso_v8_profiles_finish (profiles);
}
