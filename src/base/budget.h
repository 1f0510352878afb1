#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

/* The machine has only so much resident memory, and `ulimit` can cap the other two. */
typedef enum {
  ISO_MEMORY_RESIDENT, /* without what files back */
  ISO_MEMORY_MAPPED,
  ISO_MEMORY_WRITABLE,
  ISO_N_MEMORY_KINDS,
} IsoMemoryKind;

/* How much more memory the process may take from now on. Any thread may ask.
 *
 * It is less than what is left, so that there is room for what grows between two questions. What
 * other threads take meanwhile counts too. */
typedef struct {
  guint64 limits[ISO_N_MEMORY_KINDS];
  guint64 held_at_start[ISO_N_MEMORY_KINDS];
  _Atomic gint64 next_look;
  _Atomic bool spent;      /* and stays so */
  _Atomic guint64 reached; /* the limit that did it */
} IsoBudget;

#define ISO_BUDGET_VARIABLE "ISOTHERM_MAX_MEMORY" /* the one limit, on resident memory, in MiB */

void iso_budget_init (IsoBudget *budget);

/* Whether the process is within the limits, and would be with `more` bytes. */
bool iso_budget_allows (IsoBudget *budget, guint64 more);
