#pragma once

#include "model/builder.h"

typedef struct {
  IsoFrameId frame;
  IsoModuleId module;
  bool inlined; /* then it lies in its caller's module, and holds only for callers there */
} IsoFoldedFrame;

/* What the text between two semicolons stands for, when it is called from a module. */
IsoFoldedFrame iso_folded_frame (IsoBuilder *builder, IsoText label, IsoModuleId caller);
