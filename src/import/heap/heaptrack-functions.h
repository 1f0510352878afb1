#pragma once

#include "model/builder.h"
#include "native/binary.h"

/* heaptrack gives each address a name, and the file of its line. This finds which of those are one
 * function in the source. It begins as all zeros but for the builder. */
typedef struct {
  IsoBuilder *builder;
  ISO_VECTOR (IsoBinary *) binaries; /* by module; NULL until one is opened */
  IsoIdMap first_of_name;            /* by name and module */
  IsoIdMap is_split;                 /* by function, plus one */
} IsoHeaptrackFunctions;

void iso_heaptrack_functions_clear (IsoHeaptrackFunctions *functions);

/* The compiler's copies count as the function, and so do its lines that come from another file,
 * such as a parser's grammar. */
IsoFunctionId iso_heaptrack_function (IsoHeaptrackFunctions *functions, IsoStringId name,
                                      IsoModuleId module, IsoFileId file);

/* As iso_builder_stack (), but a part that was split off a function takes the place of the rest. */
IsoStackId iso_heaptrack_stack (IsoHeaptrackFunctions *functions, IsoStackId parent,
                                IsoFrameId frame);
