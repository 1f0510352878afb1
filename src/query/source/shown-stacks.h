#pragma once

#include "query/analyse.h"

/* The recorded stacks as a selection leaves them. Unlike the call tree, they keep their frames, and
 * so their lines and addresses.
 *
 * Each array has a row for each stack of the profile. A stack whose last frame was removed has
 * handed its cost to the nearest one that is shown, and has none. */
typedef struct {
  gsize n_stacks;
  IsoNodeCost *cost;
  const IsoStackId *caller; /* of a shown stack, the next shown one outwards; always a lower id */
  guint32 *recorded;        /* the samples or spans that had exactly this stack */
} IsoShownStacks;

/* For samples and spans. */
IsoShownStacks iso_shown_stacks_new (const IsoAnalysis *analysis);
void iso_shown_stacks_clear (IsoShownStacks *stacks);

static inline bool
iso_shown_stack_is_present (const IsoShownStacks *stacks, IsoStackId stack)
{
  return stacks->cost[stack].samples > 0 || stacks->cost[stack].total != 0 ||
         stacks->cost[stack].self != 0;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoShownStacks, iso_shown_stacks_clear)
