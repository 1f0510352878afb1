#pragma once

#include "base/string-pool.h"

/* What all evidence is expressed in.
 *
 * An id is a row of the profile's table of that name. Row 0 of the modules, files, functions,
 * frames and stacks is blank, so id 0 means "none". Metrics, threads and runs have no blank row. */
typedef guint32 IsoModuleId;
typedef guint32 IsoFileId;
typedef guint32 IsoFunctionId;
typedef guint32 IsoFrameId;
typedef guint32 IsoStackId;
typedef guint32 IsoMetricId;
typedef guint32 IsoThreadId;
typedef guint32 IsoRunId;

typedef gint64 IsoCost;
typedef gint64 IsoTime; /* nanoseconds; in a finished profile, since its start */

#define ISO_NO_METRIC G_MAXUINT32
#define ISO_UNKNOWN G_MININT64 /* a number that the format doesn't hold */

typedef enum {
  ISO_MODULE_PLAIN,   /* its path tells whose it is */
  ISO_MODULE_OWN,     /* the format says that it is the user's */
  ISO_MODULE_LIBRARY, /* the format says that it is not */
  ISO_MODULE_KERNEL,
  ISO_MODULE_JIT,
  ISO_MODULE_CATEGORY, /* no code, but a category of spans, such as an ITT domain */
} IsoModuleKind;

/* Identified by path and build-id. */
typedef struct {
  IsoStringId path;     /* as recorded */
  IsoStringId build_id; /* in hex */
  IsoModuleKind kind;
  IsoStringId binary;      /* a file on this machine that the reader found to be the recorded one */
  gint64 modified;         /* when that was built, as Unix time in seconds; 0 if unknown */
  bool incomplete;         /* loading again would name more if its binary or debug file were here */
  IsoStringId build_flags; /* its compilers and their options, with "; " between them */
} IsoModule;

/* A source file, identified by its path. */
typedef struct {
  IsoStringId path;
  IsoStringId md5; /* in hex, of the text that was compiled */
  GBytes *text;    /* that text, where the profile carries it */

  /* A comparison has each file twice, because the text may have changed in between. */
  bool earlier;   /* it is the baseline's */
  IsoFileId twin; /* the same file in the other run; 0 if that has none */
} IsoFile;

/* The function at the root of a stack whose real callers are unknown. */
#define ISO_TRUNCATED "[truncated]"

/* Identified by name, module and file. */
typedef struct {
  IsoStringId name; /* demangled, and never empty */
  IsoModuleId module;
  IsoFileId file;
  guint32 line;             /* of its declaration */
  IsoStringId earlier_name; /* in the baseline, if it had another there */
} IsoFunction;

/* A place in a function, identified by all of its fields but the last.
 *
 * An inlined call is two frames with one address: the outer has the line of the call. */
typedef struct {
  guint64 address; /* in the module's ELF file; a caller's lies inside its call instruction */
  IsoFunctionId function;
  IsoFileId file; /* of this line, which need not be the function's */
  guint32 line;
  bool inlined;
  bool inferred;    /* its stack was cut off, and the thread's other stacks leave no other caller */
  bool unoptimized; /* it is known to have been compiled without optimisation */
} IsoFrame;

typedef enum {
  ISO_UNIT_COUNT,
  ISO_UNIT_NANOSECONDS,
  ISO_UNIT_BYTES,

  /* No metric has these. */
  ISO_UNIT_TALLY, /* calls, samples and the like, written with all their digits */
  ISO_UNIT_SHARE, /* 1 is everything */
  ISO_UNIT_RATIO,
} IsoUnit;

typedef enum { ISO_EVIDENCE_SAMPLES, ISO_EVIDENCE_SPANS, ISO_EVIDENCE_ARCS } IsoEvidence;

typedef enum {
  ISO_METRIC_SUMMED = 1 << 0,    /* a row adds up many samples, so their number is unknown */
  ISO_METRIC_WAITING = 1 << 1,   /* off-CPU: a sample starts at its time and lasts its weight */
  ISO_METRIC_ESTIMATED = 1 << 2, /* the arcs' costs were not measured */
  ISO_METRIC_NO_CALL_COUNTS = 1 << 3, /* the arcs have costs alone */
  ISO_METRIC_COUNTED = 1 << 4,        /* by a simulator, so the machine's pace doesn't move it */
  ISO_METRIC_ALL_ESTIMATED = 1 << 5,  /* any figure may be an estimate, as in some exports */
  ISO_METRIC_DETERMINISTIC = 1 << 6,  /* counted, with no threads or seeds: runs agree */
  ISO_METRIC_BUSY_TIME = 1 << 7,      /* it grows with the time taken, so less is faster */
  ISO_METRIC_NO_KERNEL = 1 << 8,      /* only the program's own code was measured */
  ISO_METRIC_ONLY_KERNEL = 1 << 9,
  ISO_METRIC_WAKES_ESTIMATED = 1 << 10, /* where blocked time ends and starved time begins */
  ISO_METRIC_WAKES_UNKNOWN = 1 << 11,   /* blocked time lasts until the thread has a processor */
  ISO_METRIC_LAST_FLAG = ISO_METRIC_WAKES_UNKNOWN,
} IsoMetricFlags;

/* On a busy machine, a thread that was woken waits up to about this long for a processor. */
#define ISO_LONGEST_WAKE_UP 20000000

/* A sum of terms or of runs has one of these only if all of its parts do. */
#define ISO_METRIC_FLAGS_OF_ALL                                                                    \
  (ISO_METRIC_NO_CALL_COUNTS | ISO_METRIC_COUNTED | ISO_METRIC_DETERMINISTIC |                     \
   ISO_METRIC_NO_KERNEL | ISO_METRIC_ONLY_KERNEL)

/* What a metric measures, whatever its tool calls that. Saved profiles hold these numbers. */
typedef enum {
  ISO_EVENT_OTHER,
  ISO_EVENT_CPU_TIME,
  ISO_EVENT_CYCLES,
  ISO_EVENT_ESTIMATED_CYCLES,
  ISO_EVENT_INSTRUCTIONS,
  ISO_EVENT_CACHE_REFERENCES,
  ISO_EVENT_CACHE_MISSES,
  ISO_EVENT_BRANCHES,
  ISO_EVENT_BRANCH_MISSES,
  ISO_EVENT_PAGE_FAULTS,
  ISO_EVENT_L1_MISSES,
  ISO_EVENT_DATA_ACCESSES,     /* reads or writes: several metrics may add up to them */
  ISO_EVENT_INDIRECT_BRANCHES, /* where ISO_EVENT_BRANCHES are only the conditional ones */
  ISO_EVENT_BLOCKED,           /* time spent waiting for something other than a processor */
  ISO_EVENT_STARVED,           /* time spent ready to run, without a processor */
  ISO_N_EVENTS
} IsoEvent;

typedef struct {
  IsoMetricId metric; /* never a derived one */
  gint64 coefficient;
} IsoTerm;

/* What a metric's evidence adds up to. These are sums, never means. */
typedef struct {
  IsoCost total;
  gint64 n_samples; /* or spans; ISO_UNKNOWN for arcs and summed rows */
  bool timed;
} IsoMetricSums;

/* A metric as one run measured it. A run that measured it and met no event has one too. */
typedef struct {
  IsoRunId run;
  IsoMetricFlags flags;
  IsoMetricSums sums; /* worked out when the profile is finished */
} IsoMeasurement;

typedef struct {
  IsoStringId name;        /* the file's own name for the event */
  IsoStringId description; /* a longer one */
  IsoUnit unit;
  IsoEvidence evidence;
  IsoMetricFlags flags;
  gint64 scale; /* cost / scale is in the unit: 1000 keeps three decimals */
  IsoEvent event;
  IsoStringId plain_name; /* without the tool's modifiers, if it has any */
  IsoStringId processor;  /* the kind of core that it is of, where a machine has several */

  IsoTime span_overhead; /* about what recording one span cost the program; 0 if unknown */

  /* The metric is this sum. A recorded one has one term, itself; a derived one has no evidence of
   * its own. */
  ISO_VECTOR (IsoTerm) terms;

  /* By ascending run. Left empty by a reader, it becomes every run, with the metric's flags. */
  ISO_VECTOR (IsoMeasurement) measurements;

  /* Worked out when the profile is finished, over the runs that aren't a baseline's. */
  IsoCost total;
  gint64 n_samples;
  bool timed;

  IsoCost magnitude; /* no sum of its costs is further from zero */
} IsoMetric;

/* A comparison is two sets of runs. Any other profile has only the first side. */
typedef enum { ISO_AFTER, ISO_BEFORE } IsoSide;

/* One execution of the program, with threads and a time axis of its own. */
typedef struct {
  IsoSide side;
  guint32 number;    /* among the runs of its recording, from 1 */
  IsoStringId label; /* empty if its number is all that tells it from the others */
  IsoStringId command;
  IsoStringId build_flags; /* the compiler and options that built the program, as it states them */
  IsoTime duration;        /* all of its times lie in [0, duration] */

  /* Each of these may be ISO_UNKNOWN. */
  IsoTime clock_origin; /* its time 0 on CLOCK_MONOTONIC */
  IsoTime elapsed;      /* from the program's start to its end, while it was being recorded */
  IsoTime cpu_time;     /* by the system's account, not by samples */
  gint64 peak_memory;   /* in bytes */

  /* How long two fixed loops took on the machine around the recording; 0 if they weren't run. */
  IsoTime arithmetic_pace;
  IsoTime memory_pace;
  IsoTime pace_elapsed; /* of both, with their waits for a processor */

  double lost_share; /* of its samples; below 1 */
  bool partial;      /* it ended with a length of time, not with the program's job */
  bool instance;     /* it is no whole execution, but one instance of a region */
} IsoRun;

/* A row of the profile's processes, plus one; 0 is none. */
typedef guint32 IsoProcessId;

/* A process of one run, as the last program that it ran. It may be only an ancestor of those that
 * have threads. */
typedef struct {
  gint64 pid;
  IsoProcessId parent; /* an earlier one */
  IsoStringId name;
  IsoStringId arguments; /* as one would type them, from the program's name on */
} IsoProcess;

/* A thread of one run, or the part of its life that one Callgrind dump covers, or that it spent
 * under one name. */
typedef struct {
  gint64 pid;   /* or ISO_UNKNOWN */
  gint64 tid;   /* or ISO_UNKNOWN */
  guint32 part; /* from 1; 0 if the recording has no parts */
  IsoRunId run;
  IsoStringId name;
  IsoStringId process_name;

  guint32 stage; /* tells it from the same thread under other names; 0 for the one with its spans */
  IsoStringId origin; /* its file, where a job has several and no process id tells them apart */

  /* The first of the threads that do its job in any run; no two threads of one run share it. It is
   * worked out when the profile is finished, as is its turn among its namesakes, from 1. */
  IsoThreadId role;
  guint32 turn;

  /* Between these times it was running whenever it was neither blocked nor starved. They are equal
   * if the recording doesn't tell. */
  IsoTime watched_from;
  IsoTime watched_to;
  IsoProcessId process; /* if the recording knows more of it than its id and name */
} IsoThread;

/* Whether its id is the same in every run. Valgrind and OpenCV count a program's threads from its
 * start, and give them no names. The system's ids are never below the process's own, until they
 * wrap round. */
static inline bool
iso_thread_is_numbered (const IsoThread *thread)
{
  return thread->tid != ISO_UNKNOWN &&
         (thread->pid != ISO_UNKNOWN ? thread->tid < thread->pid : thread->name == 0);
}
