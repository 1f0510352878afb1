#pragma once

#include "query/source/copies.h"

/* Names on standard error each file whose text goes into a saved profile, and each file of own code
 * that has to be left out. A profile can name any file, so none is embedded unseen. */
void iso_say_kept_sources (const IsoProfile *profile, const IsoSourceCopies *copies);
