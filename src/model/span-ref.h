#pragma once

#include "model/profile.h"

static inline const IsoSpanRow *
iso_span_row (const IsoProfile *profile, IsoSpanRef span)
{
  return &profile->lanes.data[span.lane]->rows.data[span.depth];
}

static inline IsoTime
iso_span_length (const IsoProfile *profile, IsoSpanRef span)
{
  const IsoSpanRow *row = iso_span_row (profile, span);

  return row->end.data[span.index] - row->start.data[span.index];
}
