#include "query/within/region-spans.h"

#include "base/error.h"
#include "query/names/search.h"

#include <glib/gi18n.h>

/* For each function, whether a span has it. */
static bool *
find_span_functions (const IsoProfile *profile)
{
  g_autofree bool *stacks = g_new0 (bool, profile->stacks.parent.len);
  bool *functions = g_new0 (bool, profile->functions.len);

  for (gsize i = 0; i < profile->lanes.len; i++) {
    for (gsize depth = 0; depth < profile->lanes.data[i]->rows.len; depth++) {
      const IsoIds *row = &profile->lanes.data[i]->rows.data[depth].stack;

      for (gsize j = 0; j < row->len; j++)
        stacks[row->data[j]] = true;
    }
  }
  for (IsoStackId stack = 1; profile->lanes.len > 0 && stack < profile->stacks.parent.len;
       stack++) {
    if (stacks[stack])
      functions[iso_stack_frame (profile, stack)->function] = true;
  }
  return functions;
}

/* A native function of that very name mustn't hide a region that only shortens to it. */
static bool *
find_regions (const IsoProfile *profile, const char *name)
{
  g_autofree bool *has_spans = find_span_functions (profile);
  ISO_AUTO_VECTOR (IsoFunction) rows = { 0 };
  g_auto (IsoIds) ids = { 0 };
  IsoProfile only_regions = *profile;

  for (IsoFunctionId id = 0; id < profile->functions.len; id++) {
    if (id == 0 || has_spans[id]) {
      iso_vector_push (&rows, profile->functions.data[id]);
      iso_vector_push (&ids, id);
    }
  }
  only_regions.functions.data = rows.data;
  only_regions.functions.len = rows.len;

  g_auto (IsoIds) found = iso_find_functions (&only_regions, name);
  bool *regions = g_new0 (bool, profile->functions.len);

  for (gsize i = 0; i < found.len; i++)
    regions[ids.data[found.data[i]]] = true;
  return regions;
}

static void
add_run (const IsoProfile *profile, IsoRunId run, const bool *wanted, IsoRegionSpans *spans)
{
  gsize first = spans->len;
  IsoSpanRef span;

  for (span.lane = 0; span.lane < profile->lanes.len; span.lane++) {
    const IsoLane *lane = profile->lanes.data[span.lane];

    if (profile->threads.data[lane->thread].run != run)
      continue;
    for (span.depth = 0; span.depth < lane->rows.len; span.depth++) {
      const IsoSpanRow *row = &lane->rows.data[span.depth];

      for (span.index = 0; span.index < row->stack.len; span.index++) {
        if (wanted[iso_stack_frame (profile, row->stack.data[span.index])->function])
          iso_vector_push (spans, (IsoRegionSpan){ row->start.data[span.index],
                                                   row->end.data[span.index], span, run });
      }
    }
  }
  iso_merge_series (spans->data + first, spans->len - first, sizeof *spans->data);
  for (gsize i = first; i < spans->len; i++)
    spans->data[i].number = i - first + 1;
}

IsoRegionSpans
iso_region_spans_new (const IsoProfile *profile, const char *name)
{
  g_autofree bool *wanted = find_regions (profile, name);
  IsoRegionSpans spans = { 0 };

  for (IsoRunId run = 0; run < profile->runs.len; run++)
    add_run (profile, run, wanted, &spans);
  return spans;
}

bool
iso_choose_region (const IsoProfile *profile, const char *name, IsoRegionSpans *spans,
                   GError **error)
{
  if (profile->lanes.len == 0)
    return iso_fail (error, ISO_ERROR_USAGE,
                     _ ("the profile has no regions, so none is called “%s”; --focus selects what "
                        "ran inside a function"),
                     name);
  *spans = iso_region_spans_new (profile, name);
  return spans->len > 0 ||
         iso_fail (error, ISO_ERROR_USAGE,
                   _ ("no region is called “%s”; “report --regions” lists them"), name);
}

bool
iso_metric_has_regions (const IsoProfile *profile, IsoMetricId metric)
{
  bool traced[] = { [ISO_AFTER] = false, [ISO_BEFORE] = !iso_metric_is_compared (profile, metric) };

  for (gsize i = 0; i < profile->lanes.len; i++) {
    IsoRunId run = profile->threads.data[profile->lanes.data[i]->thread].run;

    traced[profile->runs.data[run].side] |=
        iso_metric_in_run (&profile->metrics.data[metric], run) != NULL;
  }
  return traced[ISO_AFTER] && traced[ISO_BEFORE];
}
