#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

/* How much more memory the process may take from now on. Any thread may ask.
 *
 * It is less than what is left, so that there is room for what grows between two questions.
 * What other threads take meanwhile counts too. */
typedef struct {
  guint64 limit;
  guint64 held_at_start;
  _Atomic gint64 next_look;
  _Atomic bool spent; /* and stays so */
} IsoBudget;

#define ISO_BUDGET_VARIABLE "ISOTHERM_MAX_MEMORY" /* sets the limit, in MiB */

void iso_budget_init (IsoBudget *budget);

/* Whether the process is within the limit, and would be with `more` bytes. */
bool iso_budget_allows (IsoBudget *budget, guint64 more);
