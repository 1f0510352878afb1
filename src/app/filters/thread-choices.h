#pragma once

#include "model/profile.h"
#include "query/figures.h"

typedef enum {
  ISO_THREADS_ALL,
  ISO_THREADS_OF_RUN,
  ISO_THREADS_OF_PART,
  ISO_THREADS_OF_NAME,
  ISO_THREADS_OF_PROCESS,
  ISO_THREADS_ONE,
} IsoThreadGrouping;

/* Threads that are shown or hidden together: those that are like `first` in this respect. */
typedef struct {
  IsoThreadGrouping grouping;
  IsoThreadId first;
  guint n_threads;
  IsoCost cost;
} IsoThreadChoice;

typedef ISO_VECTOR (IsoThreadChoice) IsoThreadChoices;

/* All threads, the runs and the parts; then names, processes and threads, heaviest first by
 * `weights`, which has an entry for each thread or is NULL. */
IsoThreadChoices iso_thread_choices_new (const IsoProfile *profile, const IsoFigures *weights);

bool iso_thread_choice_holds (const IsoProfile *profile, const IsoThreadChoice *choice,
                              IsoThreadId thread);
char *iso_thread_choice_title (const IsoProfile *profile, const IsoThreadChoice *choice);

/* Whether it was written in several parts, as Callgrind does. */
bool iso_profile_has_parts (const IsoProfile *profile);
