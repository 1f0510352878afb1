#pragma once

#include "app/compare/ingredient.h"
#include "app/document.h"

/* The files behind a document's session. They stay in memory, so that changing one of them reads no
 * other again: it may have been overwritten since. */
typedef struct {
  IsoIngredient *own;
  GPtrArray *added;        /* of IsoIngredient */
  IsoIngredient *baseline; /* may be NULL */
} IsoMakeup;

/* Borrowed until the document changes; NULL while it has no session. */
const IsoMakeup *iso_makeup_of (IsoDocument *document);

/* What the next session does differently. All zeros is nothing. */
typedef struct {
  const char *own_path;      /* to read in place of its own file */
  const char *added_path;    /* to combine with that */
  const char *baseline_path; /* to compare with */
  bool own_becomes_baseline;
  bool baseline_becomes_own;
  bool without_baseline;
  bool without_added;
} IsoMakeupChange;

/* Starts making the document's next session. If that fails, the makeup stays as it is. */
void iso_makeup_change (IsoDocument *document, IsoMakeupChange change);
