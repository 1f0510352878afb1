#pragma once

#include "model/builder.h"

/* One worker's frames and stacks. Each distinct line is taken apart only once.
 *
 * Frames get no address: perf prints some relative to the file and some as they were in memory, and
 * gives no build-id by which to check a binary. */

/* What "ADDRESS SYMBOL+OFFSET (MODULE)" says. */
typedef struct {
  guint64 address;
  IsoStringId name;
  IsoModuleId module;
  IsoFrameId frame; /* if the line says all about it; otherwise 0 */
  bool inlined;
  bool chained; /* the name is a Java method and those inlined into it: "a->b->c" */
} IsoScriptSymbol;

/* What "FILE:LINE (inlined)" says about the frame above it. */
typedef struct {
  IsoFileId file;
  guint32 line;
  bool inlined;
} IsoScriptPlace;

typedef struct {
  guint32 symbol;
  IsoScriptPlace place;
} IsoScriptEntry;

typedef struct {
  IsoBuilder *builder; /* private */
  IsoStringPool lines;
  ISO_VECTOR (IsoScriptSymbol) symbols; /* by line */
  ISO_VECTOR (IsoScriptEntry) entries;  /* of the sample at hand, innermost first */
} IsoScriptFrames;

void iso_script_frames_init (IsoScriptFrames *frames);
void iso_script_frames_clear (IsoScriptFrames *frames);

/* Adds a caller to the sample at hand. False if the line is no frame. */
bool iso_script_frames_add (IsoScriptFrames *frames, IsoText line);

/* False if the line is no source line of the frame that was added last. */
bool iso_script_frames_add_place (IsoScriptFrames *frames, IsoText line);

/* The stack of the sample at hand, in the private builder. The next sample starts empty. */
IsoStackId iso_script_frames_take_stack (IsoScriptFrames *frames);
