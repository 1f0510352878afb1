#pragma once

#include "app/state/renumbering.h"

/* A transform whose function or module a running recording hasn't met yet. Its strings are
 * interned. */
typedef struct {
  IsoTransform transform;
  const char *name;
  const char *file;
  const char *module;
} IsoWaitingFilter;

/* They wait until the recording ends, or the user chooses other transforms. All zeros is none. */
typedef struct {
  ISO_VECTOR (IsoWaitingFilter) filters;
  ISO_VECTOR (IsoTransform) in_force; /* the selection's, when it was last carried over */
} IsoWaitingFilters;

IsoWaitingFilters iso_waiting_filters_copy (const IsoWaitingFilters *self);
void iso_waiting_filters_clear (IsoWaitingFilters *self);

/* As iso_renumber_selection, but also restores the transforms that the new profile has a subject
 * for. If that is a snapshot, the others wait, and don't count as removed. */
bool iso_waiting_filters_carry_over (IsoWaitingFilters *self, const IsoRenumbering *renumbering,
                                     IsoSelection *selection, bool snapshot);
