#include "query/instances/instances.h"

#include "model/quantity.h"
#include "query/instances/ranks.h"
#include "query/instances/starving.h"

#include <glib/gi18n.h>

IsoThreadId
iso_instance_thread (const IsoProfile *profile, const IsoRegionSpan *span)
{
  return profile->lanes.data[span->span.lane]->thread;
}

const IsoSpanDetail *
iso_instance_detail (const IsoProfile *profile, const IsoRegionSpan *span)
{
  const IsoSpanRow *row = &profile->lanes.data[span->span.lane]->rows.data[span->span.depth];

  return &profile->details.data[row->detail.data[span->span.index]];
}

static bool
is_shown (const IsoProfile *profile, const IsoSelection *selection, const IsoWithin *within,
          const IsoRegionSpan *span)
{
  IsoThreadId thread = iso_instance_thread (profile, span);

  return iso_selection_includes (selection, profile, thread) && span->start < selection->to &&
         (span->end > selection->from || span->start >= selection->from) &&
         (within == NULL || iso_periods_touch (&within->threads[thread], span->start, span->end));
}

IsoInstances *
iso_instances_new (const IsoProfile *profile, const char *region, const IsoSelection *selection,
                   const IsoWithin *within)
{
  IsoInstances *self = g_atomic_rc_box_new (IsoInstances);
  g_autoptr (IsoStarving) starving = iso_starving_new (profile);
  g_auto (IsoNumbers) lengths = { 0 }, unstarved = { 0 }, work = { 0 };
  IsoTime unstarved_limit = G_MAXINT64, work_limit = G_MAXINT64;

  *self = (IsoInstances){ iso_profile_ref (profile), g_strdup (region),
                          selection->shown == ISO_SHOW_BEFORE &&
                                  iso_vector_last (&profile->runs).side == ISO_BEFORE
                              ? ISO_BEFORE
                              : ISO_AFTER,
                          iso_region_spans_new (profile, region), .outlier_limit = G_MAXINT64 };

  gsize n = self->spans.len;

  self->spans.len = 0;
  for (gsize i = 0; i < n; i++) {
    IsoRegionSpan span = self->spans.data[i];

    if (profile->runs.data[span.run].side != self->side)
      continue;
    iso_vector_push (&lengths, span.end - span.start);
    iso_vector_push (&unstarved, iso_span_unstarved_length (starving, span.span));
    iso_vector_push (&work, iso_span_team_work (starving, span.span));
    if (is_shown (profile, selection, within, &span))
      self->spans.data[self->spans.len++] = span;
  }
  if (lengths.len > 0) {
    self->median = iso_lengths_median (lengths.data, lengths.len);
    self->outlier_limit = iso_lengths_outlier_limit (lengths.data, lengths.len);
    self->unstarved_median = iso_lengths_median (unstarved.data, unstarved.len);
    unstarved_limit = iso_lengths_outlier_limit (unstarved.data, unstarved.len);
    work_limit = iso_lengths_outlier_limit (work.data, work.len);
  }
  for (gsize i = 0; i < self->spans.len; i++) {
    IsoRegionSpan *span = &self->spans.data[i];

    span->held_up = iso_instance_is_outlier (self, span) &&
                    iso_span_was_held_up (starving, span->span, unstarved_limit, work_limit);
    span->heavy =
        span->end - span->start <= self->outlier_limit &&
        iso_span_is_heavy (starving, span->span, self->outlier_limit, unstarved_limit, work_limit);
    self->n_outliers += iso_instance_is_outlier (self, span);
  }
  return self;
}

IsoInstances *
iso_instances_ref (const IsoInstances *self)
{
  return g_atomic_rc_box_acquire ((IsoInstances *) self);
}

static void
clear_instances (gpointer data)
{
  IsoInstances *self = data;

  iso_vector_free (&self->spans);
  g_free (self->region);
  iso_profile_unref (self->profile);
}

void
iso_instances_unref (IsoInstances *self)
{
  g_atomic_rc_box_release_full (self, clear_instances);
}

bool
iso_instance_is_chosen (const IsoInstances *instances, const IsoRegionSpan *span,
                        const IsoSelection *selection)
{
  IsoLengthChoice choice = selection->lengths;
  IsoTime length = span->end - span->start;

  if (!iso_selection_picks_by_length (selection))
    return iso_selection_has_instance (selection, span->number);
  return choice.slow ? iso_instance_is_outlier (instances, span)
                     : length >= choice.from && length < choice.to;
}

/* One figure stands for them only if they are alike: none may be near the median of two groups. */
static void
describe_outliers (const IsoInstances *self, GString *text)
{
  g_auto (IsoNumbers) lengths = { 0 };
  IsoTime shortest = G_MAXINT64, longest = 0;
  IsoQuantity count = iso_format_count ((gint64) self->n_outliers);

  for (const IsoRegionSpan *span = self->spans.data; span < self->spans.data + self->spans.len;
       span++) {
    if (!iso_instance_is_outlier (self, span))
      continue;
    iso_vector_push (&lengths, span->end - span->start);
    shortest = MIN (shortest, span->end - span->start);
    longest = MAX (longest, span->end - span->start);
  }
  if (longest / 2 > shortest)
    g_string_append_printf (
        text,
        ngettext ("%s is slow, from %s to %s", "%s are slow, from %s to %s", self->n_outliers),
        count.text, iso_format_time (shortest).text, iso_format_time (longest).text);
  else
    g_string_append_printf (
        text, ngettext ("%s is slow, at %s", "%s are slow, at about %s", self->n_outliers),
        count.text, iso_format_time (iso_lengths_median (lengths.data, lengths.len)).text);
}

char *
iso_instances_describe (const IsoInstances *self, const char *separator)
{
  GString *text = g_string_new (NULL);

  if (self->spans.len == 0)
    return g_string_free (g_string_append (text, _ ("No instances in the selection")), FALSE);
  g_string_printf (text,
                   ngettext ("%s instance; a typical one takes %s",
                             "%s instances; a typical one takes %s", self->spans.len),
                   iso_format_count ((gint64) self->spans.len).text,
                   iso_format_time (self->median).text);
  g_string_append (text, separator);
  if (self->n_outliers == 0)
    g_string_append (text, _ ("None stands out as slow"));
  else
    describe_outliers (self, text);
  return g_string_free (text, FALSE);
}
