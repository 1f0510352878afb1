#pragma once

#include "base/arena.h"
#include "query/source/annotation.h"
#include "query/source/finder.h"
#include "query/source/row.h"

/* A sheet with its text: a row for each line of the file or, where the recorded text isn't at hand,
 * for each line that has cost.
 *
 * With a baseline, the two texts are aligned if both are known. Otherwise the rows of one follow
 * those of the other, since no line of one is known to be a line of the other. */
typedef struct {
  IsoFileId file;
  IsoSourceText *source;  /* NULL if only the baseline has the file */
  IsoSourceText *earlier; /* the baseline's; NULL if that lacks the file */
  bool aligned;
  const char *baseline_problem; /* why its text isn't at hand, and the cure; NULL if it is */
  IsoCodeRows rows;
  IsoArena arena;
} IsoSourcePage;

/* Borrows the sheet, which is one of the annotation's. Reads files, and may block. */
IsoSourcePage *iso_source_page_new (const IsoAnnotation *annotation, const IsoSheet *sheet,
                                    IsoSourceFinder *finder, GCancellable *cancellable);
void iso_source_page_free (IsoSourcePage *page);

/* Of an aligned page, the line whose cost changed most, or for a removed one the next; 0 if none.
 */
guint32 iso_source_page_most_changed_line (const IsoSourcePage *page);

/* Gives the hot rows their causes and the compiler's remarks. Reads files, and may block. */
void iso_source_page_explain (IsoSourcePage *page, const IsoAnalysis *analysis,
                              IsoFunctionId function, IsoSourceFinder *finder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoSourcePage, iso_source_page_free)
