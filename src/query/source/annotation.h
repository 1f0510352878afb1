#pragma once

#include "query/source/places.h"

typedef struct {
  guint32 number; /* 0 for cost whose line isn't known */
  const IsoPlace *place;
  bool neighbour; /* the function has no cost here: this is that of others in its module */
} IsoLine;

/* A function's lines in one file. */
typedef struct {
  IsoFileId file;             /* 0 for cost whose file isn't known */
  ISO_VECTOR (IsoLine) lines; /* those with cost, ascending */
  IsoCost weight;             /* of the function's lines together */
} IsoSheet;

/* A function's costs by line, summed over every place where it is called or inlined. A function
 * that was inlined into it is a callee of the line that calls it. */
typedef struct {
  IsoFunctionId function;
  ISO_VECTOR (IsoSheet) sheets; /* the function's own file first, then the heaviest */
  IsoPlaces places;
} IsoAnnotation;

IsoAnnotation *iso_annotation_new (const IsoAnalysis *analysis, IsoFunctionId function);
void iso_annotation_free (IsoAnnotation *annotation);

/* NULL if the function has no cost in the file. */
const IsoSheet *iso_annotation_sheet (const IsoAnnotation *annotation, IsoFileId file);

/* The function's heaviest line, or with a `callee` the one that spends most in that. NULL if there
 * is none. */
const IsoLine *iso_sheet_hottest_line (const IsoSheet *sheet, IsoFunctionId callee);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoAnnotation, iso_annotation_free)
