#include "import/chrome/trace.h"
#include "import/json/values.h"

#include <math.h>

/* "memory", "memory: heap", or with an id "memory[2]: heap". */
static IsoStringId
name_counter (IsoTrace *trace, const IsoTraceEvent *event, IsoText series)
{
  IsoBuilder *builder = trace->builder;
  const char *name =
      iso_profile_string (builder->profile, iso_json_intern (trace->builder, event->name));
  const char *id =
      iso_profile_string (builder->profile, iso_json_intern (trace->builder, event->id));
  const char *part =
      iso_profile_string (builder->profile, iso_json_intern (trace->builder, series));
  g_autoptr (GString) title = g_string_new (name);

  if (*id != '\0')
    g_string_append_printf (title, "[%s]", id);
  if (!g_str_equal (part, name) && !g_str_equal (part, "value"))
    g_string_append_printf (title, ": %s", part);
  return iso_builder_string (builder, title->str);
}

static guint32
find_counter (IsoTrace *trace, const IsoTraceEvent *event, IsoText series)
{
  IsoProfile *profile = trace->builder->profile;
  guint32 key = ISO_TRACE_KEY (trace, event->pid, event->category, event->name, event->id, series);
  guint32 *place = iso_id_map_place (&trace->counters, key);

  if (*place == 0) {
    IsoCounter counter = { iso_trace_pid (trace, iso_trace_find_thread (trace, event)),
                           name_counter (trace, event, series) };

    iso_vector_push (&profile->counters, counter);
    *place = profile->counters.len;
  }
  return *place - 1;
}

void
iso_trace_add_readings (IsoTrace *trace, const IsoTraceEvent *event, IsoTime time)
{
  IsoText object = event->arguments, key, value;

  while (iso_json_next_member (&object, &key, &value)) {
    IsoText digits = iso_json_unquote (value);
    char *end;
    double number = g_ascii_strtod (digits.start, &end);

    if (end == digits.end && end > digits.start && isfinite (number))
      iso_vector_push (
          &trace->readings,
          (IsoTraceReading){ time, number, find_counter (trace, event, iso_json_requote (key)) });
  }
}

static int
compare_readings (gconstpointer a, gconstpointer b, gpointer unused)
{
  return ISO_COMPARE (((const IsoTraceReading *) a)->time, ((const IsoTraceReading *) b)->time);
}

void
iso_trace_finish_counters (IsoTrace *trace)
{
  iso_vector_sort (&trace->readings, compare_readings, NULL);
  for (gsize i = 0; i < trace->readings.len; i++) {
    const IsoTraceReading *reading = &trace->readings.data[i];
    IsoCounter *counter = &trace->builder->profile->counters.data[reading->counter];

    iso_vector_push (&counter->time, reading->time);
    iso_vector_push (&counter->value, reading->value);
  }
}
