#pragma once

#include "query/source/places.h"

/* Which run's text a row belongs to. Without a baseline, all rows are ISO_SIDE_BOTH. */
typedef enum { ISO_SIDE_BOTH, ISO_SIDE_AFTER, ISO_SIDE_BEFORE } IsoRowSide;

typedef struct IsoLoop IsoLoop;

/* A line of source or an instruction, as it is shown. It borrows all that it points to. */
typedef struct {
  const char *text;      /* NULL if it isn't known */
  const IsoPlace *place; /* NULL where nothing is spent */
  const IsoPlace *before;
  guint32 line; /* its number, or the line that an instruction came from; 0 if unknown */
  guint32 line_before;
  IsoRowSide side;
  bool neighbour; /* it is another function's */
  bool unmatched; /* the other run has the file, but which of its lines this is isn't known */

  /* For hot lines; either may be NULL. */
  const char *cause;
  const char *compiler_remark;

  /* For instructions. */
  guint64 address;
  IsoFileId file;       /* of `line` */
  guint32 jumps_to;     /* a row; 0 for none */
  IsoFunctionId target; /* that it calls or jumps to, if the profile has that */
  const IsoLoop *loop;  /* that starts here, or NULL */
} IsoCodeRow;

typedef ISO_VECTOR (IsoCodeRow) IsoCodeRows;

static inline double
iso_place_weight (const IsoPlace *place)
{
  return place != NULL ? place->weight : 0;
}

/* What rows are ranked by: the function's own weight there, in either run. */
static inline double
iso_code_row_weight (const IsoCodeRow *row)
{
  return row->neighbour ? 0 : MAX (iso_place_weight (row->place), iso_place_weight (row->before));
}

/* Stands for the other run's cost on a row that is unmatched. */
#define ISO_UNMATCHED_COST "?"

/* Whether the function itself has cost or calls there. */
static inline bool
iso_code_row_has_cost (const IsoCodeRow *row)
{
  return !row->neighbour && (row->place != NULL || row->before != NULL);
}
