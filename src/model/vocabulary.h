#pragma once

#include "base/string-pool.h"

/* What all evidence is expressed in.
 *
 * An id is a row of the profile's table of that name. Row 0 of the modules, files, functions,
 * frames and stacks is blank, so id 0 means "none". Metrics and threads have no blank row. */
typedef guint32 IsoModuleId;
typedef guint32 IsoFileId;
typedef guint32 IsoFunctionId;
typedef guint32 IsoFrameId;
typedef guint32 IsoStackId;
typedef guint32 IsoMetricId;
typedef guint32 IsoThreadId;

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
  IsoStringId binary; /* a file on this machine that the reader found to be the recorded one */
  gint64 modified;    /* when that was built, as Unix time in seconds; 0 if unknown */
  bool incomplete;    /* loading again would name more if its binary or debug file were here */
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
  guint32 line; /* of its declaration */
} IsoFunction;

/* A place in a function, identified by all of its fields.
 *
 * An inlined call is two frames with one address: the outer has the line of the call. */
typedef struct {
  guint64 address; /* in the module's ELF file; a caller's lies inside its call instruction */
  IsoFunctionId function;
  IsoFileId file; /* of this line, which need not be the function's */
  guint32 line;
  bool inlined;
} IsoFrame;

typedef enum { ISO_UNIT_COUNT, ISO_UNIT_NANOSECONDS, ISO_UNIT_BYTES } IsoUnit;

typedef enum { ISO_EVIDENCE_SAMPLES, ISO_EVIDENCE_SPANS, ISO_EVIDENCE_ARCS } IsoEvidence;

typedef enum {
  ISO_METRIC_SUMMED = 1 << 0,    /* a row adds up many samples, so their number is unknown */
  ISO_METRIC_WAITING = 1 << 1,   /* off-CPU: a sample starts at its time and lasts its weight */
  ISO_METRIC_ESTIMATED = 1 << 2, /* the arcs' costs were not measured */
  ISO_METRIC_NO_CALL_COUNTS = 1 << 3, /* the arcs have costs alone */
  ISO_METRIC_HIDDEN = 1 << 4,         /* only there for other metrics to refer to */
  ISO_METRIC_ALL_ESTIMATED = 1 << 5,  /* any figure may be an estimate, as in some exports */
} IsoMetricFlags;

typedef struct {
  IsoMetricId metric; /* never a derived one */
  gint64 coefficient;
} IsoTerm;

typedef struct {
  IsoStringId name;        /* the file's own name for the event */
  IsoStringId description; /* a longer one */
  IsoUnit unit;
  IsoEvidence evidence;
  IsoMetricFlags flags;
  gint64 divisor; /* cost / divisor is in the unit: 1000 keeps three decimals, N averages N runs */
  IsoMetricId
      baseline; /* the same metric, with the same divisor, before a change; or ISO_NO_METRIC */

  /* How long two fixed loops took on the machine around the recording; 0 if they weren't run. */
  IsoTime arithmetic_pace;
  IsoTime memory_pace;

  /* The metric is this sum. A recorded one has one term, itself; a derived one has no evidence of
   * its own. */
  ISO_VECTOR (IsoTerm) terms;

  /* Worked out when the profile is finished. */
  IsoCost total;
  IsoCost magnitude; /* no sum of its costs is further from zero */
  gint64 n_samples;  /* or spans; ISO_UNKNOWN for arcs and summed rows */
  bool timed;
} IsoMetric;

/* A thread, or the part of its life that one Callgrind dump or one of several runs covers. */
typedef struct {
  gint64 pid;   /* or ISO_UNKNOWN */
  gint64 tid;   /* or ISO_UNKNOWN */
  guint32 part; /* from 1; 0 if the recording has no parts */
  guint32 run;  /* from 0 */
  IsoStringId name;
  IsoStringId process_name;
} IsoThread;
