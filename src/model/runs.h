#pragma once

#include "model/builder.h"

/* Several runs of one program as one profile. Each keeps its own threads, and starts at time 0. */

#define ISO_MAX_RUNS 50

/* A recording of one run, or of one of its processes. */
typedef struct {
  IsoProfile *profile;
  guint32 run;    /* from 0 */
  IsoIds pids;    /* if there are any, only these processes are kept */
  IsoTime last;   /* if not 0, only this much of the end is kept */
  bool keeps_ids; /* of a first part's modules, files and functions, needed or not */
} IsoRunPart;

/* Fills an empty builder. The parts come from one tool, in the order of their runs. */
void iso_builder_add_runs (IsoBuilder *builder, const IsoRunPart *parts, gsize n_parts);

/* May add problems, facts and strings, and change the command and what runs say of themselves. */
typedef void (*IsoNotesFunc) (IsoBuilder *builder, const void *context);

/* The parts as one profile with those notes. A part that is all there is isn't copied. */
IsoProfile *iso_profile_of_runs (const IsoRunPart *parts, gsize n_parts, IsoNotesFunc add_notes,
                                 const void *context, GError **error);
