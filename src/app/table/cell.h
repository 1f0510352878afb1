#pragma once

#include "model/quantity.h"

typedef enum {
  ISO_CELL_NAME,   /* the row's title, after its place in the tree */
  ISO_CELL_TEXT,   /* shown as it is */
  ISO_CELL_PATH,   /* shown by its last part */
  ISO_CELL_COST,   /* with a share and a bar */
  ISO_CELL_AMOUNT, /* in a unit */
  ISO_CELL_CHANGE, /* a signed amount, with a bar */
  ISO_CELL_COUNT,
  ISO_CELL_SHARE,
} IsoCellKind;

/* One value of a table, not yet put into words, so that it can also be sorted and exported. */
typedef struct {
  const char *text; /* borrowed; for the first three kinds */
  double value;     /* NAN where the profile doesn't hold it */
  double spread;    /* the truth lies in [value, value + spread] */
  IsoUnit unit;
  double whole;   /* what a share and a bar are relative to; 0 for neither */
  double change;  /* as iso_change_color takes it */
  bool estimated; /* it wasn't measured */
  bool faint;     /* it is nothing, or rests on few samples */
} IsoCell;

static inline bool
iso_cell_kind_is_number (IsoCellKind kind)
{
  return kind > ISO_CELL_PATH;
}

/* For people. */
char *iso_cell_format (const IsoCell *cell, IsoCellKind kind);
char *iso_cell_format_share (const IsoCell *cell);

/* For a range that there is no room for. */
char *iso_cell_format_lower_bound (const IsoCell *cell);
