#pragma once

#include "model/builder.h"

/* The members that describe a function, as they are written. */
typedef struct {
  IsoText name;
  IsoText url;
  IsoText script;
  IsoText line;
  IsoText column;
} IsoV8CallFrame;

#define ISO_V8_CALL_FRAME_PICKS(frame)                                                             \
  { "functionName", &(frame)->name }, { "url", &(frame)->url }, { "scriptId", &(frame)->script },  \
      { "lineNumber", &(frame)->line },                                                            \
  {                                                                                                \
    "columnNumber", &(frame)->column                                                               \
  }

/* A function as V8 identifies it. Lines and columns count from 1; 0 is unknown. */
typedef struct {
  IsoStringId name;
  IsoStringId url;
  guint32 line;
  guint32 column;
  guint32 in_script; /* 1 if it is, though a heap profile may know no more of it */
} IsoV8Function;

/* A call frame as it is written, in text that outlasts the reading. */
typedef struct {
  IsoText text;
  guint32 function;
} IsoV8Written;

/* The distinct functions of one recording. Ids start at 1. All zeros has none. */
typedef struct {
  ISO_VECTOR (IsoV8Function) list;
  IsoIdHash index;
  ISO_VECTOR (IsoV8Written) written; /* each distinct one, so that it is taken apart only once */
  IsoIdHash written_index;
} IsoV8Functions;

/* Gives 0 for "(root)", which is no function. Only the old layout counts lines `from_one`. */
guint32 iso_v8_functions_add (IsoV8Functions *functions, IsoBuilder *builder,
                              const IsoV8CallFrame *frame, bool from_one);

/* The same for a "callFrame", which it takes as the functions of json/scanner.h do. */
bool iso_v8_functions_take (IsoV8Functions *functions, IsoBuilder *builder, IsoText *text,
                            guint32 *id);

/* The profile's frame for each id, at no line. Functions that have no name, or share theirs with
 * another in their script, get their line and column added to it. */
IsoFrameId *iso_v8_functions_resolve (const IsoV8Functions *functions, IsoBuilder *builder);

void iso_v8_functions_clear (IsoV8Functions *functions);
