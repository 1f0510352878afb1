#include "model/derive.h"

#include "base/error.h"
#include "model/totals.h"
#include "model/variant.h"

#include <glib/gi18n.h>

/* The metric with the longest name that the text starts with: names may hold "-" and ":". */
static IsoMetricId
take_metric (const IsoProfile *profile, IsoText *text)
{
  IsoMetricId best = ISO_NO_METRIC;
  gsize best_length = 0;

  for (IsoMetricId id = 0; id < profile->metrics.len; id++) {
    IsoText rest = *text;

    if (iso_text_take (&rest, iso_metric_name (profile, id)) &&
        (iso_text_is_empty (rest) || !g_ascii_isalnum (*rest.start)) &&
        (gsize) (rest.start - text->start) > best_length) {
      best = id;
      best_length = rest.start - text->start;
    }
  }
  text->start += best_length;
  return best;
}

static bool
add_term (IsoMetric *metric, IsoTerm term, gint64 factor)
{
  gsize i = 0;

  while (i < metric->terms.len && metric->terms.data[i].metric != term.metric)
    i++;
  if (i == metric->terms.len)
    iso_vector_push (&metric->terms, (IsoTerm){ term.metric, 0 });

  gint64 *sum = &metric->terms.data[i].coefficient;

  return !__builtin_mul_overflow (term.coefficient, factor, &factor) &&
         !__builtin_add_overflow (*sum, factor, sum);
}

/* While a reader is at work there are no measurements yet, and only one recording. */
bool
iso_metrics_share_recording (const IsoMetric *a, const IsoMetric *b)
{
  return a->measurements.len == 0 || b->measurements.len == 0 ||
         a->measurements.data[0].run == b->measurements.data[0].run;
}

static bool
add_part (const IsoProfile *profile, IsoMetric *metric, const IsoMetric *part, gint64 factor,
          GError **error)
{
  if (metric->terms.len == 0) {
    metric->unit = part->unit;
    metric->evidence = part->evidence;
    metric->scale = part->scale;
  } else if (part->evidence != metric->evidence || part->scale != metric->scale ||
             !iso_metrics_share_recording (part,
                                           &profile->metrics.data[metric->terms.data[0].metric])) {
    return iso_fail (error, ISO_ERROR_USAGE,
                     _ ("the formula adds metrics that were measured in different ways"));
  } else if (part->unit != metric->unit) {
    metric->unit = ISO_UNIT_COUNT;
  }
  for (gsize i = 0; i < part->terms.len; i++) {
    if (!add_term (metric, part->terms.data[i], factor))
      return iso_fail (error, ISO_ERROR_USAGE, _ ("a coefficient of the formula is too large"));
  }
  return true;
}

static bool
parse_formula (const IsoProfile *profile, const char *formula, IsoMetric *metric, GError **error)
{
  IsoText text = iso_text_strip (iso_text (formula));

  do {
    bool negative = iso_text_take (&text, "-");
    guint64 factor = 1;

    if (!negative && !iso_text_take (&text, "+") && metric->terms.len > 0)
      return iso_fail (error, ISO_ERROR_USAGE, _ ("the formula needs + or - before “%s”"),
                       text.start);
    iso_text_skip_blanks (&text);
    if (iso_text_take_decimal (&text, &factor)) {
      iso_text_skip_blanks (&text);
      iso_text_take (&text, "*");
      iso_text_skip_blanks (&text);
    }

    IsoMetricId part = take_metric (profile, &text);

    if (part == ISO_NO_METRIC || factor > G_MAXINT64)
      return iso_fail (error, ISO_ERROR_USAGE, _ ("the formula needs the name of a metric at “%s”"),
                       text.start);
    if (!add_part (profile, metric, &profile->metrics.data[part],
                   negative ? -(gint64) factor : (gint64) factor, error))
      return false;
    iso_text_skip_blanks (&text);
  } while (!iso_text_is_empty (text));
  return true;
}

static IsoMetricId
add_derived (IsoProfile *profile, const char *name, const char *formula, GError **error)
{
  IsoMetric metric = { 0 };

  if (*name == '\0' || iso_profile_find_metric (profile, name) != ISO_NO_METRIC) {
    iso_fail (error, ISO_ERROR_USAGE, _ ("the metric needs a name of its own, not “%s”"), name);
    return ISO_NO_METRIC;
  }
  if (!parse_formula (profile, formula, &metric, error)) {
    iso_vector_free (&metric.terms);
    return ISO_NO_METRIC;
  }
  metric.name = iso_string_pool_intern (&profile->strings, iso_text (name));
  metric.description = iso_string_pool_intern (&profile->strings, iso_text (formula));
  iso_vector_push (&profile->metrics, metric);
  return profile->metrics.len - 1;
}

IsoMetricId
iso_builder_derive (IsoBuilder *builder, const char *name, const char *formula, GError **error)
{
  return add_derived (builder->profile, name, formula, error);
}

IsoProfile *
iso_profile_derive (const IsoProfile *profile, const char *name, const char *formula,
                    GError **error)
{
  g_autoptr (IsoProfile) copy = iso_variant_new (iso_profile_as_recorded (profile));
  IsoMetricId id = add_derived (copy, name, formula, error);

  return id != ISO_NO_METRIC && iso_profile_add_up_derived (copy, id, error)
             ? g_steal_pointer (&copy)
             : NULL;
}
