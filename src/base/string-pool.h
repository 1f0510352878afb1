#pragma once

#include "base/arena.h"
#include "base/id-hash.h"
#include "base/text.h"
#include "base/vector.h"

typedef guint32 IsoStringId;

/* Each distinct string once. Id 0 is the empty string.
 *
 * Every string is valid UTF-8, ends in a NUL and never moves. */
typedef struct {
  ISO_VECTOR (IsoText) strings;
  IsoIdHash index;
  IsoArena arena;
} IsoStringPool;

void iso_string_pool_init (IsoStringPool *pool);
void iso_string_pool_clear (IsoStringPool *pool);

/* Bytes that aren't UTF-8 are replaced by U+FFFD. */
IsoStringId iso_string_pool_intern (IsoStringPool *pool, IsoText text);

static inline const char *
iso_string_pool_get (const IsoStringPool *pool, IsoStringId id)
{
  return pool->strings.data[id].start;
}
