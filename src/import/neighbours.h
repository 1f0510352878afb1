#pragma once

#include "import/format.h"

/* The files that lie with the one being read, itself included: the members of its archive that
 * have its format, or else all that is in its folder.
 *
 * They go by their base names, less the ending of a compressed file. Nothing elsewhere can be
 * reached through them, whatever a profile asks for. */
typedef struct {
  const IsoImport *import;
  GHashTable *places; /* by name: the member's source, or the file's path */
  GStrv names;        /* sorted */
  char *own_name;
} IsoNeighbours;

IsoNeighbours iso_neighbours_list (const IsoImport *import);

/* Opens and unpacks one, with a problem if its packing is damaged. */
IsoSource *iso_neighbours_open (const IsoNeighbours *neighbours, const char *name, GError **error);

/* The same for one that may turn out to be of no use. NULL if it can't be opened. */
IsoSource *iso_neighbours_peek (const IsoNeighbours *neighbours, const char *name);

void iso_neighbours_clear (IsoNeighbours *neighbours);

/* What a source goes by among its neighbours. */
char *iso_neighbour_name (const IsoSource *source);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoNeighbours, iso_neighbours_clear)
