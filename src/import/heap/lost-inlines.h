#pragma once

#include "native/resolver.h"

/* heaptrack misses the calls that are inlined in a block of a function. That function then has the
 * line of what was inlined, and passes for a library's.
 *
 * Its file says neither which build ran nor where that was loaded. So the binary is believed only
 * about an address at which it has the same function, file and line. This begins as all zeros. */
typedef struct {
  ISO_VECTOR (struct IsoLostModule) modules;
  IsoArena strings;
  IsoLocations found;
} IsoLostInlines;

void iso_lost_inlines_clear (IsoLostInlines *lost);

/* For an address in the process to which heaptrack gave this one frame: the function and the calls
 * inlined there, outermost first, until the next call. NULL unless there are such calls. */
const IsoLocations *iso_lost_inlines_find (IsoLostInlines *lost, const IsoProfile *profile,
                                           IsoModuleId id, guint64 address, const char *name,
                                           IsoSourcePlace place);
