#pragma once

#include "query/source/row.h"

#define ISO_MAX_LANES 6

/* The jumps between rows, laid out in lanes beside them. Lane 0 is nearest to the text, and short
 * jumps get the near lanes. Two arrows overlap in a lane only if they lead to the same row. */
typedef struct {
  guint32 from;
  guint32 to;
  guint32 lane; /* ISO_MAX_LANES if there was no room */
} IsoArrow;

typedef struct {
  ISO_VECTOR (IsoArrow) arrows;
  guint32 n_lanes;
} IsoArrows;

/* From each row's `jumps_to`. */
IsoArrows iso_arrows_new (const IsoCodeRows *rows);
void iso_arrows_clear (IsoArrows *arrows);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoArrows, iso_arrows_clear)
