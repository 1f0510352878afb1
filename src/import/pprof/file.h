#pragma once

#include "import/format.h"
#include "import/pprof/messages.h"

/* As in IsoFormat. */
bool iso_pprof_recognise (IsoText head);

/* The whole fields of the source, in the arena, with a problem if anything is cut off. The names
 * and units of its sample types are there. */
const IsoPprof *iso_pprof_unpack (const IsoImport *import, IsoArena *arena, GError **error);
