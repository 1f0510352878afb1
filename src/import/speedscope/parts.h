#pragma once

#include "import/prefix.h"
#include "import/slices/nesting.h"

/* One of a file's profiles: its members as they are written, and what follows from them. */
typedef struct {
  IsoText name;
  IsoText unit_name;
  IsoText start;
  IsoText end;
  IsoText samples;
  IsoText weights;
  IsoText events;

  IsoThreadId thread;
  IsoMetricId metric;
  int decimals; /* that turn its numbers into costs */
} IsoSpeedscopePart;

/* What the parts have in common. */
typedef struct {
  IsoBuilder *builder;
  IsoIds frames;
  IsoNesting nesting;
  IsoPrefix prefix;  /* of the latest sample */
  IsoIds levels;     /* the stack at each of its frames */
  gsize n_undefined; /* samples or events that name no frame of the list */
  gsize n_unusable;
} IsoSpeedscope;

/* These add a part's evidence. Events are spans if the metric says so, and otherwise weights. */
void iso_speedscope_add_samples (IsoSpeedscope *file, const IsoSpeedscopePart *part);
void iso_speedscope_add_events (IsoSpeedscope *file, const IsoSpeedscopePart *part);
