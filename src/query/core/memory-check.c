#include "query/core/memory-check.h"

#include "base/budget.h"
#include "base/error.h"

#include <glib/gi18n.h>

/* The most that an analysis with its Summary, or an export, takes of the benchmark's profiles. */
#define BYTES_PER_STACK 128
#define BYTES_PER_SAMPLE 16
#define BYTES_PER_SPAN 40
#define BYTES_PER_ARC_OR_SELF_COST 240

/* For threads' stacks, fonts and the window's pixels. */
#define SPARE_BYTES ((guint64) 48 << 20)

/* Finding the limits takes longer than filling this. */
#define TRIFLING_BYTES ((guint64) 1 << 20)

bool
iso_check_memory (guint64 n_bytes, GError **error)
{
  IsoBudget budget;

  if (n_bytes <= TRIFLING_BYTES)
    return true;
  iso_budget_init (&budget);
  if (iso_budget_allows (&budget, n_bytes))
    return true;

  g_autofree char *needed = g_format_size_full (n_bytes, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *limit = g_format_size_full (budget.reached, G_FORMAT_SIZE_IEC_UNITS);

  return iso_fail (error, ISO_ERROR_LIMIT, _ ("it may need %s of memory, and the limit leaves %s"),
                   needed, limit);
}

static guint64
bytes_for_analysis (const IsoProfile *profile)
{
  guint64 n_bytes = (guint64) profile->stacks.parent.len * BYTES_PER_STACK;

  for (gsize i = 0; i < profile->tracks.len; i++)
    n_bytes += profile->tracks.data[i]->stack.len * BYTES_PER_SAMPLE;
  for (gsize i = 0; i < profile->lanes.len; i++) {
    for (gsize depth = 0; depth < profile->lanes.data[i]->rows.len; depth++)
      n_bytes += profile->lanes.data[i]->rows.data[depth].start.len * BYTES_PER_SPAN;
  }
  for (gsize i = 0; i < profile->arc_sets.len; i++) {
    const IsoArcSet *set = profile->arc_sets.data[i];

    n_bytes += (set->arcs.len + set->frames.len) * BYTES_PER_ARC_OR_SELF_COST;
  }
  return n_bytes;
}

static bool
check_with_spare (guint64 n_bytes, GError **error)
{
  return n_bytes <= TRIFLING_BYTES || iso_check_memory (n_bytes + SPARE_BYTES, error);
}

bool
iso_check_memory_for_analysis (const IsoProfile *profile, GError **error)
{
  return check_with_spare (bytes_for_analysis (profile), error);
}

bool
iso_check_memory_for_view (const IsoProfile *profile, GError **error)
{
  return check_with_spare (bytes_for_analysis (profile) / 2, error);
}
