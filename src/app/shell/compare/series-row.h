#pragma once

#include "app/state/document.h"
#include "record/run-series.h"

/* One run of a series: its step from the run before, what was changed for it, the user's note, and
 * buttons that make it either side of the document's comparison. `entry` is the point's run as the
 * history has it now. */
GtkWidget *iso_series_row_new (IsoDocument *document, const IsoSeriesPoint *point,
                               const IsoPastRun *entry);

/* Makes the run at `path` a side of the comparison. If it is the other side now, the two swap. */
void iso_compare_with_past_run (IsoDocument *document, const char *path, IsoSide side);
