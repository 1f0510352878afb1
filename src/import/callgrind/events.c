/* Units, descriptions and formulas of events. */

#include "import/callgrind/reader.h"
#include "import/scan.h"
#include "model/derive.h"

#include <glib/gi18n.h>

typedef struct {
  const char *word;
  IsoUnit unit;
  gint64 factor;
} Scale;

static const Scale scales[] = {
  { "ns", ISO_UNIT_NANOSECONDS, 1 },
  { "nanoseconds", ISO_UNIT_NANOSECONDS, 1 },
  { "10ns", ISO_UNIT_NANOSECONDS, 10 },
  { "us", ISO_UNIT_NANOSECONDS, 1000 },
  { "µs", ISO_UNIT_NANOSECONDS, 1000 },
  { "microseconds", ISO_UNIT_NANOSECONDS, 1000 },
  { "ms", ISO_UNIT_NANOSECONDS, 1000000 },
  { "milliseconds", ISO_UNIT_NANOSECONDS, 1000000 },
  { "s", ISO_UNIT_NANOSECONDS, 1000000000 },
  { "seconds", ISO_UNIT_NANOSECONDS, 1000000000 },
  { "b", ISO_UNIT_BYTES, 1 },
  { "bytes", ISO_UNIT_BYTES, 1 },
  { "kb", ISO_UNIT_BYTES, 1 << 10 },
  { "mb", ISO_UNIT_BYTES, 1 << 20 },
  { "gb", ISO_UNIT_BYTES, 1 << 30 },
};

/* A unit is stated as in "Time_(10ns)", "sysTime (elapsed ms)" or plain "Nanoseconds". */
static const Scale *
stated_scale (const char *label)
{
  g_autofree char *lower = g_ascii_strdown (label, -1);
  const char *open = strrchr (lower, '(');
  IsoText word = iso_text (open != NULL ? open + 1 : lower);

  if (open != NULL && iso_text_take_suffix (&word, ")"))
    word = iso_text_take_last_word (&word);
  else if (iso_text_length (word) < 2) /* "B" alone is just a name */
    return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS (scales); i++) {
    if (iso_text_equals (word, scales[i].word))
      return &scales[i];
  }
  return NULL;
}

static void
scale_column (IsoArcSet *set, IsoNumbers *costs, int column, gint64 factor)
{
  for (gsize i = column; i < costs->len; i += set->metrics.len)
    set->overflowed |= __builtin_mul_overflow (costs->data[i], factor, &costs->data[i]);
}

static void
apply_unit (IsoProfile *profile, IsoMetricId id)
{
  IsoMetric *metric = &profile->metrics.data[id];
  const Scale *scale = stated_scale (iso_metric_name (profile, id));

  if (scale == NULL)
    scale = stated_scale (iso_profile_string (profile, metric->description));
  if (scale == NULL)
    return;
  metric->unit = scale->unit;
  for (gsize i = 0; i < profile->arc_sets.len; i++) {
    IsoArcSet *set = profile->arc_sets.data[i];
    int column = iso_arc_set_column (set, id);

    if (column >= 0) {
      scale_column (set, &set->self_costs, column, scale->factor);
      scale_column (set, &set->arc_costs, column, scale->factor);
    }
  }
}

static void
derive (IsoBuilder *builder, IsoCallgrindEvent event)
{
  const IsoProfile *profile = builder->profile;
  const char *name = iso_profile_string (profile, event.name);
  g_autoptr (GError) error = NULL;
  IsoMetricId id =
      iso_builder_derive (builder, name, iso_profile_string (profile, event.formula), &error);

  if (id == ISO_NO_METRIC)
    iso_builder_add_problem (builder, 0, NULL, _ ("The event %s was left out: %s"), name,
                             error->message);
  else if (event.description != 0)
    profile->metrics.data[id].description = event.description;
}

void
iso_callgrind_finish_events (IsoCallgrindReader *reader)
{
  IsoProfile *profile = reader->builder->profile;

  for (IsoMetricId id = 0; id < profile->metrics.len; id++) {
    IsoMetric *metric = &profile->metrics.data[id];

    for (gsize i = 0; i < reader->events.len; i++) {
      if (reader->events.data[i].name == metric->name)
        metric->description = reader->events.data[i].description;
    }
    apply_unit (profile, id);
    if (!reader->counts_calls && reader->file.creator != ISO_CREATOR_CALLGRIND)
      metric->flags |= ISO_METRIC_NO_CALL_COUNTS;
  }
  for (gsize i = 0; i < reader->events.len; i++) {
    if (reader->events.data[i].formula != 0)
      derive (reader->builder, reader->events.data[i]);
  }
  iso_builder_derive_usual (reader->builder);
}
