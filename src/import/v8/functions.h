#pragma once

#include "model/builder.h"

/* The members that describe a function, as they are written. */
typedef struct {
  IsoText name;
  IsoText url;
  IsoText line;
  IsoText column;
} IsoV8CallFrame;

#define ISO_V8_CALL_FRAME_PICKS(frame)                                                             \
  { "functionName", &(frame)->name }, { "url", &(frame)->url }, { "lineNumber", &(frame)->line },  \
  {                                                                                                \
    "columnNumber", &(frame)->column                                                               \
  }

/* A function as V8 identifies it. Lines and columns count from 1; 0 is unknown. */
typedef struct {
  IsoStringId name;
  IsoStringId url;
  guint32 line;
  guint32 column;
} IsoV8Function;

/* The distinct functions of one recording. Ids start at 1. */
typedef struct {
  ISO_VECTOR (IsoV8Function) list;
  IsoIdHash index;
  IsoStringPool objects; /* call frames as they are written */
  IsoIds of_object;
} IsoV8Functions;

void iso_v8_functions_init (IsoV8Functions *functions);

/* Gives 0 for "(root)", which is no function. Only the old layout counts lines `from_one`. */
guint32 iso_v8_functions_add (IsoV8Functions *functions, IsoBuilder *builder,
                              const IsoV8CallFrame *frame, bool from_one);

/* The same for a "callFrame". Each distinct one is taken apart only once. */
guint32 iso_v8_functions_add_object (IsoV8Functions *functions, IsoBuilder *builder,
                                     IsoText object);

/* The profile's function for each id. Those that have no name, or share theirs with another in
 * their script, get their line and column added to it. */
IsoFunctionId *iso_v8_functions_resolve (const IsoV8Functions *functions, IsoBuilder *builder);

void iso_v8_functions_clear (IsoV8Functions *functions);
