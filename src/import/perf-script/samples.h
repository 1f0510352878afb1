#pragma once

#include "base/lines.h"
#include "import/bad-lines.h"
#include "import/perf-script/frames.h"
#include "import/perf-script/layout.h"

/* Its ids are those of the worker's private builder. */
typedef struct {
  IsoTime time;   /* or ISO_UNKNOWN */
  IsoCost period; /* or ISO_UNKNOWN */
  IsoStackId stack;
  IsoStringId thread; /* the command and the ids, as written */
  IsoStringId event;
} IsoScriptSample;

/* One worker's reading of chunks. Its frames last; the rest is of the latest chunk. */
typedef struct {
  IsoScriptLayout layout;
  IsoScriptFrames frames;
  ISO_VECTOR (IsoScriptSample) samples;
  IsoBadLines bad;
  guint64 n_lost;
  bool too_deep;
} IsoScriptParser;

void iso_script_parse_samples (IsoScriptParser *parser, IsoLines *lines);
