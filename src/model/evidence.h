#pragma once

#include "model/vocabulary.h"

/* The samples of one metric on one thread. In a finished profile, times ascend. */
typedef struct {
  IsoThreadId thread;
  IsoMetricId metric;
  IsoNumbers time; /* empty if the samples aren't timed */
  IsoIds stack;
  IsoNumbers weight;
  IsoIds processor; /* that each timed sample was taken on; empty if that wasn't recorded */
} IsoTrack;

static inline void
iso_track_free (IsoTrack *track)
{
  iso_vector_free (&track->time);
  iso_vector_free (&track->stack);
  iso_vector_free (&track->weight);
  iso_vector_free (&track->processor);
  g_free (track);
}

static inline void
iso_track_add (IsoTrack *track, IsoStackId stack, IsoCost weight)
{
  iso_vector_push (&track->stack, stack);
  iso_vector_push (&track->weight, weight);
}

static inline void
iso_track_add_timed (IsoTrack *track, IsoTime time, IsoStackId stack, IsoCost weight)
{
  iso_vector_push (&track->time, time);
  iso_track_add (track, stack, weight);
}

/* The spans at one depth of a lane. They are in time order and don't overlap. */
typedef struct {
  IsoNumbers start;
  IsoNumbers end;
  IsoIds stack;  /* ends in the span's own frame */
  IsoIds detail; /* a row of the profile's details; 0 for none */
} IsoSpanRow;

/* Nested spans of one thread: each lies within one span of the row above.
 *
 * A span costs its length less that of the spans directly below it. Its stack is its logical one,
 * so work started from another thread continues the stack of the span that started it. */
typedef struct {
  IsoThreadId thread;
  IsoMetricId metric; /* ISO_NO_METRIC for async spans and others that stay out of totals */
  IsoStringId name;   /* empty for the thread's own lane */
  ISO_VECTOR (IsoSpanRow) rows;
} IsoLane;

/* Returns the span's index in its row. */
static inline guint32
iso_lane_add (IsoLane *lane, guint32 depth, IsoTime start, IsoTime end, IsoStackId stack,
              guint32 detail)
{
  iso_vector_extend (&lane->rows, depth + 1);

  IsoSpanRow *row = &lane->rows.data[depth];

  iso_vector_push (&row->start, start);
  iso_vector_push (&row->end, end);
  iso_vector_push (&row->stack, stack);
  iso_vector_push (&row->detail, detail);
  return row->start.len - 1;
}

typedef enum { ISO_OFFLOAD_IPP, ISO_OFFLOAD_OPENCL, ISO_OFFLOAD_OPENVX, ISO_N_OFFLOADS } IsoOffload;

/* What only some spans have. */
typedef struct {
  IsoStringId arguments;             /* a JSON object, as text */
  bool unfinished;                   /* it never ended, and was closed at the end of the trace */
  gint64 skipped;                    /* spans inside it that the tracer left out */
  IsoTime offloaded[ISO_N_OFFLOADS]; /* time inside it that went to each accelerator */
  IsoStackId call_stack; /* of a parallel loop: the calls that led to it, as samples have them */
} IsoSpanDetail;

typedef struct {
  guint32 lane;
  guint32 depth;
  guint32 index;
} IsoSpanRef;

/* Ends the name of a region whose shortest instances were only counted, and have no spans. */
#define ISO_PARTLY_TIMED " [partly timed]"

typedef enum {
  ISO_LINK_STARTS,  /* `to` is work that `from` handed to another thread */
  ISO_LINK_RELATES, /* a flow or relation */
} IsoLinkKind;

typedef struct {
  IsoSpanRef from;
  IsoSpanRef to;
  IsoLinkKind kind;
} IsoLink;

/* One thread ends another's wait. In a finished profile, these are ordered by `woken` and then by
 * time. */
typedef struct {
  IsoTime time;
  IsoThreadId woken;
  IsoThreadId waker;
  IsoStackId stack; /* the waker's */
} IsoWake;

/* An instant. In a finished profile, marks are ordered by thread and then by time. */
typedef struct {
  IsoTime time;
  IsoThreadId thread;
  IsoStringId name;
  IsoStringId arguments; /* a JSON object, as text */
} IsoMark;

/* A value that changes over time. Times ascend. */
typedef struct {
  gint64 pid;
  IsoStringId name;
  IsoNumbers time;
  ISO_VECTOR (double) value;
  IsoRunId run;
} IsoCounter;
