#pragma once

#include "app/table/rows.h"

/* What it takes to give a row its line, and its place among its siblings. */
typedef struct {
  IsoRowId id;
  guint32 key;
  bool has_children;
  bool starts_open;

  bool missed; /* by the search; these go last whichever way the sort goes, as unknown ones do */
  bool unknown;
  IsoCost total; /* breaks ties */
  union {
    double value;
    const char *text;
  };
} IsoSibling;

typedef ISO_VECTOR (IsoSibling) IsoSiblings;

/* A row's children in the order of the sort. It widens the columns of counts to fit them. */
IsoSiblings iso_rows_list_children (IsoRows *rows, IsoRowId parent);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoSiblings, iso_vector_free)
