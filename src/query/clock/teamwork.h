#pragma once

#include "query/clock/stints.h"
#include "query/source/activities.h"

/* Code that threads were started for, or that a parallel runtime hands out. */
typedef struct {
  IsoFunctionId body; /* its outermost own function; 0 if it is a library's */
  IsoFrameId fork;    /* where own code hands it to a runtime; 0 if that wasn't seen */
  bool scheduled;     /* by a runtime */
  bool shared;        /* by several threads, or meant to be */
  guint32 n_threads;  /* of one run */
  IsoCost most;       /* of the cost of its threads, summed over the runs */
  IsoCost all;
  IsoFunctionId library_body; /* in the place of `body`; 0 if there is none either */
  double time;                /* in which it was all that the program did */
  double idle;                /* of that, what was lost to threads of the team that had no work */
} IsoTeamJob;

/* How the threads of the busiest process shared their work. Times are sums over the runs. */
typedef struct {
  guint32 team_size; /* under 2 if nothing was done in parallel, and then the rest is empty */
  double working;    /* the time in which some thread had work */
  ISO_VECTOR (IsoTeamJob) jobs;
  IsoStints lone;          /* where one thread had work, and no job that others share */
  IsoCost *cost_of_thread; /* but for its spinning */
} IsoTeamwork;

/* For timed samples, with workers' stacks as they were recorded. Without states, a thread is taken
 * to have work for as long as its samples keep coming. `n_processors` is 0 if it is unknown. */
IsoTeamwork iso_teamwork_new (const IsoAnalysis *analysis, const IsoActivities *activities,
                              const IsoThreadStates *states, guint32 n_processors);
void iso_teamwork_clear (IsoTeamwork *teamwork);

/* Where the user wrote the job: its loop, the call that hands it out, or else its function. */
IsoOwnPlace iso_team_job_place (const IsoTeamJob *job, const IsoAnalysis *analysis);

/* The thread that all others wait for: a pipeline's slowest stage, or what runs between parallel
 * loops. */
typedef struct {
  IsoThreadId role;
  double alone; /* the time in which only it had work; 0 if there is no such thread */
} IsoLimiter;

IsoLimiter iso_teamwork_find_limiter (const IsoTeamwork *teamwork, const IsoProfile *profile);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoTeamwork, iso_teamwork_clear)
