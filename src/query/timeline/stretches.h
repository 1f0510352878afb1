#pragma once

#include "query/analysis.h"

/* A time during which a thread was in one stack. Samples and spans both come down to these. */
typedef struct {
  IsoTime start;
  IsoTime end;
  IsoStackId stack;
  IsoCost cost;
} IsoStretch;

typedef void (*IsoStretchFunc) (IsoStretch stretch, void *context);

/* Timed evidence of one thread that counts in a metric: a track or a lane. */
typedef struct {
  IsoThreadId thread;
  const IsoTrack *track; /* one of these two is NULL */
  const IsoLane *lane;
  gint64 coefficient;
  IsoTime period; /* the usual time between samples; 0 if each lasts its weight */
  bool waiting;
} IsoStrand;

typedef ISO_VECTOR (IsoStrand) IsoStrands;

IsoStrands iso_strands_new (const IsoProfile *profile, const IsoMetric *metric);

/* A sample is an instant. It is shown as lasting to the next one, unless the thread paused. */
IsoTime iso_strand_sample_end (const IsoStrand *strand, gsize sample);

/* In time order, and without overlap. */
void iso_strand_walk (const IsoStrand *strand, IsoStretchFunc func, void *context);

/* The layers of an activity graph. Each is part of the one before. */
typedef enum {
  ISO_LAYER_ALL,
  ISO_LAYER_KEPT, /* by the filters */
  ISO_LAYER_LIT,  /* in the selected function, or in a search's matches */
  ISO_N_LAYERS,
} IsoLayer;

/* For each stack, the last layer that has it. `matches` may be NULL, and comes before `lit`. */
guint8 *iso_layers_of_stacks (const IsoAnalysis *analysis, IsoFunctionId lit, const bool *matches);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoStrands, iso_vector_free)
