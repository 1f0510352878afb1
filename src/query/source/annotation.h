#pragma once

#include "query/source/finder.h"
#include "query/source/places.h"

typedef struct {
  guint32 number; /* 0 for cost whose line isn't known */
  const IsoPlace *place;
  bool neighbour; /* the function has no cost here: this is that of others in its module */
} IsoSheetLine;

/* A function's lines in one file. */
typedef struct IsoSheet IsoSheet;

struct IsoSheet {
  IsoFileId file;                  /* 0 for cost whose file isn't known */
  ISO_VECTOR (IsoSheetLine) lines; /* those with cost, ascending */
  IsoCost weight;                  /* of the function's lines together */
  const IsoSheet *before; /* the same file in the baseline, if the function has cost there */
  bool gone;              /* the newer run has no such file, so `file` is the baseline's */
};

/* A function's costs by line, summed over every place where it is called or inlined. A function
 * that was inlined into it is a callee of the line that calls it.
 *
 * There is a sheet for each file in which it has cost, here or in the baseline. */
typedef struct IsoAnnotation IsoAnnotation;

struct IsoAnnotation {
  IsoFunctionId function;
  ISO_VECTOR (IsoSheet) sheets; /* the function's own file first, then the heaviest */
  IsoPlaces places;
  IsoAnnotation *baseline; /* if the analysis has one */
};

/* Arcs know no inlined functions. Where the binary tells which line a header's code came from, that
 * line gets it as an inlined call of the function itself. So this may read files, and block. */
IsoAnnotation *iso_annotation_new (const IsoAnalysis *analysis, IsoFunctionId function,
                                   IsoSourceFinder *finder);
void iso_annotation_free (IsoAnnotation *annotation);

/* The sheet of a file of either run; NULL if the function has no cost in it. */
const IsoSheet *iso_annotation_sheet (const IsoAnnotation *annotation, IsoFileId file);

/* The function's heaviest line, or with a `callee` the one that spends most in that; 0 if it has
 * none. Its own file is preferred to the headers inlined into it. */
guint32 iso_annotation_hottest_line (const IsoAnnotation *annotation, IsoFunctionId callee,
                                     IsoFileId *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoAnnotation, iso_annotation_free)
