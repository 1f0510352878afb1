#pragma once

#include "import/format.h"
#include "import/perf/history.h"
#include "import/perf/modules.h"
#include "import/perf/stream.h"
#include "native/kallsyms.h"

/* A perf recording is read in steps, each of which leaves its results here. A stream goes through
 * the first four again and again, with the records that are new.
 *
 * 1. scan.c reads everything but the samples, and learns what was mapped where and when.
 * 2. workers.c turns chunks of samples into stacks of places, in parallel.
 * 3. naming.c turns each distinct place into frames, in parallel.
 * 4. tracks.c puts the chunks into the profile in file order, so that the result doesn't depend on
 *    which worker had which.
 * 5. problems.c says what is missing. */

/* Why a sample's stack is less than the truth. */
typedef enum {
  ISO_PERF_SOUND,
  ISO_PERF_COPY_TOO_SHORT,
  ISO_PERF_CALLERS_INFERRED, /* what the copy lacked is told by other stacks */
  ISO_PERF_COPY_FAILED,
  ISO_PERF_CHAIN_TOO_LONG,
  ISO_PERF_BRANCHES_TOO_MANY,
  ISO_PERF_NOT_UNWOUND,
  ISO_PERF_MODULE_ABSENT,
  ISO_PERF_ONLY_DEBUG_FILE,
  ISO_PERF_CALLER_LOST,
  ISO_PERF_NAME_AMBIGUOUS,
  ISO_PERF_NOT_MAPPED,
  ISO_PERF_N_FLAWS,
} IsoPerfFlaw;

/* The samples of one counter on one thread and processor. */
typedef struct {
  guint64 counter; /* its id, if rows hold running totals; otherwise 0 */
  guint32 event;
  guint32 life;
  guint32 pid;
  guint32 tid;
  guint64 processor; /* wide, so that there is no padding to compare */
} IsoPerfSeries;

/* A sample, in the numbering of the worker that read it. */
typedef struct {
  IsoTime time;
  guint64 value; /* its weight, or its counter's running total; see iso_perf_wake_value () */
  IsoStackId stack;
  guint32 series : 28;
  guint32 flaw : 4;
} IsoPerfRow;

/* Set in the id of a thread that an interrupt woke, not the thread that it interrupted. */
#define ISO_PERF_BY_INTERRUPT (1u << 31)

/* The row of a wake-up holds the thread that it wakes beside its weight. */
static inline guint64
iso_perf_wake_value (guint32 woken, guint64 weight)
{
  return iso_pair (woken, MIN (weight, G_MAXUINT32));
}

/* The kernel can put off the user part of a stack until the thread leaves the kernel. The cookie
 * joins the samples to it. */
typedef struct {
  guint64 cookie;
  guint32 tid;
  guint32 subject;   /* a row of the chunk, or the user stack */
  IsoPerfFlaw flaw;  /* of the user stack */
  bool in_user_code; /* the sample was, so the user stack starts with its address again */
} IsoPerfDeferral;

typedef ISO_VECTOR (guint8) IsoPerfBytes;

/* A run of the records that have stacks. */
typedef struct {
  guint32 part;
  guint32 n_records;
  guint64 offset; /* from which reading comes to the first, unless the part is compressed */
  guint64 n_before;
  IsoPerfBytes held;         /* the records themselves, of a stream */
  IsoPerfMoment last_moment; /* of those */

  guint worker;
  IsoStackId n_stacks; /* that the worker had when it was done with this chunk */
  ISO_VECTOR (IsoPerfRow) rows;
  ISO_VECTOR (IsoPerfDeferral) deferred_rows;
  ISO_VECTOR (IsoPerfDeferral) deferred_stacks;
} IsoPerfChunk;

typedef ISO_VECTOR (IsoPerfChunk) IsoPerfChunks;

void iso_perf_chunks_clear (IsoPerfChunks *chunks);

/* A sample whose user stack is yet to come. Its own stack is the profile's. */
typedef struct {
  IsoPerfRow row;
  IsoPerfSeries series;
  IsoPerfDeferral deferral;
} IsoPerfWaitingRow;

/* What one batch of samples leaves for the next. */
typedef struct {
  IsoIdMap counters;
  IsoIdMap thread_counters;
  ISO_VECTOR (guint64) totals;
  IsoIdMap user_stacks; /* by deferral */
  ISO_VECTOR (IsoPerfWaitingRow) rows;
} IsoPerfUnfinished;

void iso_perf_unfinished_clear (IsoPerfUnfinished *unfinished);

typedef enum {
  ISO_PERF_SWITCH_FOUND, /* perf's note of a thread that was there before, at time 0 */
  ISO_PERF_SWITCH_BIRTH,
  ISO_PERF_SWITCH_SAMPLE,      /* taken just before the thread left its processor */
  ISO_PERF_SWITCH_WHOLE_STACK, /* a second one: see switch-stacks.h */
  ISO_PERF_SWITCH_OUT,
  ISO_PERF_SWITCH_PREEMPTED,
  ISO_PERF_SWITCH_WAKE,              /* by the thread `subject`, whose stack it has */
  ISO_PERF_SWITCH_WAKE_FROM_OUTSIDE, /* by an interrupt or another program */
  ISO_PERF_SWITCH_IN,                /* `subject` is the settled waits that follow, plus one */
  ISO_PERF_SWITCH_EXIT,
} IsoPerfSwitchKind;

typedef struct {
  IsoTime time;
  guint32 pid;
  guint32 tid;
  IsoPerfSwitchKind kind : 8;
  bool guessed;     /* its stack's outer callers are */
  IsoStackId stack; /* of a sample, in the profile */
  guint32 subject;
} IsoPerfSwitch;

typedef struct {
  IsoNumbers start;
  IsoNumbers length;
} IsoPerfWaits;

/* See settled-waits.h. */
typedef struct {
  IsoPerfWaits blocked;
  IsoPerfWaits starved;
} IsoPerfSettledWaits;

typedef struct {
  guint64 samples;
  guint64 unreadable_samples;
  guint64 lost_records;
  guint64 lost_samples;
  guint64 throttlings;
  guint64 unknown_records;
  guint64 hardware_trace_bytes;
  guint64 switches;
  bool maps_incomplete;
  bool collector_cut_off;
  bool cut_off;
  IsoTime last_time;
  double flawed[ISO_PERF_N_FLAWS]; /* by the default metric */
} IsoPerfTally;

typedef struct {
  guint64 n_rows;
  double flawed[ISO_PERF_N_FLAWS];
} IsoPerfEventTally;

/* What names the kernel's addresses. */
typedef struct {
  GAsyncQueue *expected; /* see iso_perf_expect_kernel () */
  bool searched;
  IsoKallsyms *kallsyms;
  guint64 shift; /* from the recording's addresses to those of `kallsyms` */
  guint64 image_base;
} IsoPerfKernel;

typedef struct {
  const IsoImport *import;
  IsoBuilder *builder;
  IsoPerfHeader header;
  IsoPerfModules modules;
  IsoPerfHistory history;
  IsoPerfChunks chunks;
  IsoPerfUnfinished unfinished;
  ISO_VECTOR (IsoPerfSwitch) switches;
  ISO_VECTOR (IsoPerfSettledWaits) settled_waits;
  IsoRunDelays run_delays;
  IsoPerfTally tally;
  ISO_VECTOR (IsoPerfEventTally) event_tallies;
  IsoPerfKernel kernel;
  IsoIdMap threads;    /* see iso_perf_thread () */
  IsoIdMap n_lives;    /* of each process id and thread id that the profile has */
  IsoIds thread_lives; /* for each of the profile's threads */

  IsoPerfArgumentFinder argument_finder;
  const IsoPerfAttachment *attachment; /* may be NULL */
  bool streamed;                       /* records arrive as they are made */
  bool growing;                        /* and more may come */
  bool starts_at_exec;                 /* what precedes the first exec is no part of the program */
} IsoPerfRecording;

/* Whether moments are times. */
static inline bool
iso_perf_is_timed (const IsoPerfRecording *recording)
{
  const IsoPerfEvent *first = recording->header.events.all.data;

  return first != NULL && first->has_trailers && (first->sample_type & PERF_SAMPLE_TIME);
}

/* The kernel takes about as long to list its symbols as the scan takes, so they are read meanwhile,
 * if they may be the right ones and may be needed. Nothing waits for them until they are. */
void iso_perf_expect_kernel (IsoPerfRecording *recording);
void iso_perf_kernel_clear (IsoPerfRecording *recording);

/* The profile's thread for one life of a thread id. */
IsoThreadId iso_perf_thread (IsoPerfRecording *recording, guint32 life, guint32 pid, guint32 tid);

/* Gives each thread's life the id that `life_map` has for it. Where that is 0, the thread goes,
 * unless it is `used`. Returns the new id of each thread that stays. */
IsoThreadId *iso_perf_renumber_threads (IsoPerfRecording *recording, const guint32 *life_map,
                                        const bool *used);

/* Gives cut stacks the callers that their thread's other stacks leave, where those are few. */
void iso_perf_complete_stacks (IsoPerfRecording *recording);

/* Names the threads, and splits one that did something under several names. */
void iso_perf_name_threads (IsoPerfRecording *recording);

/* Until this, a track's metric is the index of its event. An event without samples is no metric,
 * unless there is no other. */
void iso_perf_add_metrics (IsoPerfRecording *recording);

/* Lets the builder find its tracks again, after they were changed or removed. */
void iso_perf_index_tracks (IsoBuilder *builder);

/* Adds each thread's states, and who woke it, if the recording has context switches. */
void iso_perf_add_off_cpu (IsoPerfRecording *recording);

void iso_perf_add_problems (IsoPerfRecording *recording);
void iso_perf_add_module_problems (IsoPerfRecording *recording);
void iso_perf_add_facts (IsoPerfRecording *recording);

/* Says when the program began and ended, which its samples don't tell: it may sleep at either end.
 */
void iso_perf_note_lifetime (IsoPerfRecording *recording);
