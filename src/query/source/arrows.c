#include "query/source/arrows.h"

/* Nobody follows a line over more rows than this, and it would take a lane from all of them. */
#define MAX_LENGTH 1000

static guint32
length_of (const IsoArrow *arrow)
{
  return MAX (arrow->from, arrow->to) - MIN (arrow->from, arrow->to);
}

static int
compare_lengths (gconstpointer a, gconstpointer b, gpointer unused)
{
  return ISO_COMPARE (length_of (a), length_of (b));
}

/* `lane` has, for each row, where the arrow that passes it leads; 0 for none. */
static bool
claim_lane (guint32 *lane, const IsoArrow *arrow)
{
  guint32 first = MIN (arrow->from, arrow->to);
  guint32 last = MAX (arrow->from, arrow->to);

  for (guint32 row = first; row <= last; row++) {
    if (lane[row] != 0 && lane[row] != arrow->to)
      return false;
  }
  for (guint32 row = first; row <= last; row++)
    lane[row] = arrow->to;
  return true;
}

IsoArrows
iso_arrows_new (const IsoCodeRows *rows)
{
  g_autofree guint32 *lanes = g_new0 (guint32, rows->len * ISO_MAX_LANES);
  IsoArrows result = { 0 };

  for (guint32 row = 0; row < rows->len; row++) {
    if (rows->data[row].jumps_to != 0)
      iso_vector_push (&result.arrows, (IsoArrow){ row, rows->data[row].jumps_to });
  }
  iso_vector_sort (&result.arrows, compare_lengths, NULL);

  for (gsize i = 0; i < result.arrows.len; i++) {
    IsoArrow *arrow = &result.arrows.data[i];

    if (length_of (arrow) > MAX_LENGTH)
      arrow->lane = ISO_MAX_LANES;
    while (arrow->lane < ISO_MAX_LANES && !claim_lane (lanes + arrow->lane * rows->len, arrow))
      arrow->lane++;
    if (arrow->lane < ISO_MAX_LANES)
      result.n_lanes = MAX (result.n_lanes, arrow->lane + 1);
  }
  return result;
}

void
iso_arrows_clear (IsoArrows *arrows)
{
  iso_vector_free (&arrows->arrows);
}
