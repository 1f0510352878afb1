#pragma once

#include "draw/card.h"
#include "draw/timeline/items.h"

/* The name that stands beside a band. It may be empty. */
IsoCaption iso_band_title (const IsoBands *bands, IsoBandKey key);

/* A thread's share of the range, marked where it is worked out from the gaps between samples. */
IsoCaption iso_caption_busy (const IsoBands *bands, const IsoThreadLine *line);
const char *iso_busy_title (const IsoBands *bands);

/* What a folded box or mark stands for: "1,204 spans". */
IsoCaption iso_item_count (const IsoItem *item);

/* It is marked where it is an estimate or a lower bound. */
IsoCaption iso_item_duration (const IsoItem *item);

const IsoMark *iso_item_mark (const IsoBands *bands, const IsoItem *item);

/* NULL for no item. */
IsoCard *iso_item_describe (const IsoBands *bands, const IsoItem *item);
