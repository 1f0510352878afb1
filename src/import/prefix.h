#pragma once

#include "base/text.h"
#include "base/vector.h"

/* Spares taking apart the frames that a written stack shares with the one before it, which are
 * most of them. All zeros has no stack before. */
typedef struct {
  ISO_VECTOR (char) text;
  IsoNumbers ends; /* of each of its frames that a separator follows */
} IsoPrefix;

/* Moves on to another stack. Takes the frames that it shares, up to the separator after the last,
 * and returns their number. */
gsize iso_prefix_take_shared (IsoPrefix *prefix, IsoText *stack);

/* After taking one more of its frames, when `rest` starts at the separator. */
static inline void
iso_prefix_add_frame (IsoPrefix *prefix, IsoText rest)
{
  if (!iso_text_is_empty (rest))
    iso_vector_push (&prefix->ends, (gint64) (prefix->text.len - iso_text_length (rest)));
}

void iso_prefix_clear (IsoPrefix *prefix);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoPrefix, iso_prefix_clear)
