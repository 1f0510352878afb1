#pragma once

#include "query/analyse.h"
#include "query/source/finder.h"

/* A line of the user's own code, with all that is spent in it and in the library code that it
 * calls or inlines. What it spends in other own code belongs to that code's lines, so no cost is
 * counted twice. */
typedef struct {
  IsoFunctionId function; /* the heaviest of those that have the line */
  IsoFileId file;
  guint32 line; /* 0, like `file`, for a function's cost that has no line of own code */
  IsoCost cost;
  gint64 samples; /* or ISO_UNKNOWN */
  char *text;     /* without indentation; NULL unless it is known to be what was recorded */
  char *cause;    /* "72% in pow"; may be NULL */
} IsoHotLine;

typedef struct {
  ISO_VECTOR (IsoHotLine) lines; /* heaviest first */
  bool estimated;                /* arcs were shared out, because libraries call own code back */
} IsoHotLines;

/* At most `limit` of them. This reads files, and may block. */
IsoHotLines *iso_hot_lines_new (const IsoAnalysis *analysis, gsize limit, IsoSourceFinder *finder,
                                GCancellable *cancellable);
void iso_hot_lines_free (IsoHotLines *hot);

IsoValue iso_measure_hot_line (const IsoAnalysis *analysis, const IsoHotLines *hot,
                               const IsoHotLine *line);

/* Where to look first: the hottest line or, without own code, the function with most self cost and
 * no line. Its function is 0 if nothing has cost. It has no text. */
IsoHotLine iso_hottest_line (const IsoAnalysis *analysis, IsoSourceFinder *finder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoHotLines, iso_hot_lines_free)

/* Whether the selection has any. */
bool iso_has_own_code (const IsoAnalysis *analysis);
