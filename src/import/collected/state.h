#pragma once

#include "import/collected/collected.h"
#include "import/perf/stream.h"
#include "model/merge.h"

/* The records as they are kept, shared by the files of this folder. Times are on CLOCK_MONOTONIC.
 *
 * A site can be described after its first use, and a part can come before its loop, so nothing is
 * looked up until a profile is made. */

#define ISO_STILL_OPEN G_MAXINT64
#define ISO_NO_SPAN G_MAXUINT32

/* Each argument is its name's site, and then its value in JSON with a NUL. */
typedef GString IsoCollectedArguments;

typedef struct {
  IsoTime start;
  IsoTime end;
  guint64 key; /* a part has that of its loop */
  IsoCollectedArguments *arguments;
  guint32 site; /* 0 for a part */
  guint16 depth;
  bool unfinished;
} IsoCollectedSpan;

typedef struct {
  guint32 pid;
  guint32 tid;
  char *name;
  char *process_name;
  IsoTime now;                         /* of its last record */
  ISO_VECTOR (IsoCollectedSpan) spans; /* in the order in which they began */
  IsoIds open;                         /* outermost first; ISO_NO_SPAN if there was no room */
  guint32 last_ended;
} IsoCollectedThread;

/* A record that belongs to no thread's nesting, or may refer to another thread's region. */
typedef struct {
  IsoTime time;
  IsoCollectRecordKind kind;
  guint32 thread;
  guint32 site;
  guint64 key;
  union {
    guint64 other_key;
    double value;
  };
  IsoCollectedArguments *arguments;
} IsoCollectedEvent;

typedef struct {
  IsoCollectSiteHead head;
  char *first; /* valid UTF-8, but for a segment's path */
  char *second;
  char *quoted; /* `first` in JSON, once that is needed */
  guint64 *words;
  gsize n_words;
  bool is_sent; /* to be named */
} IsoCollectedSite;

typedef struct {
  guint32 thread;
  guint32 site;
  gint64 count;
} IsoCollectedTally;

struct IsoCollected {
  const IsoLoadOptions *options;
  IsoTime forgotten_before;
  const IsoCollectedClock *clock;

  ISO_VECTOR (IsoCollectedThread) threads;
  IsoIdMap thread_ranks;               /* from 1 */
  ISO_VECTOR (IsoCollectedSite) sites; /* row 0 is blank */
  IsoIdMap site_rows;
  ISO_VECTOR (IsoCollectedEvent) events;
  ISO_VECTOR (IsoCollectedTally) tallies;
  gsize n_bytes; /* that all of those take */
  guint64 n_made_keys;
  IsoCollectedSummary summary;

  guint64 n_dropped; /* by the program's side */
  guint64 n_foreign_times;
  guint64 n_past_limit;
  guint64 n_damaged;

  IsoPerfStream *namer; /* gets each site in the code as a sample */
  IsoProfile *named;
  IsoTime n_sent;
};

/* Row 0 if it was never described. */
static inline IsoCollectedSite *
iso_collected_site (const IsoCollected *collected, guint32 site)
{
  return &collected->sites.data[iso_id_map_get (&collected->site_rows, site)];
}

/* arguments.c */

/* `body` is an ARGUMENT record's, after its key. Returns the bytes that it added. */
gsize iso_collected_add_argument (IsoCollectedArguments **arguments, guint32 name,
                                  const guint64 *body, gsize size);

/* Returns the bytes that they took. They may be NULL. */
gsize iso_collected_free_arguments (IsoCollectedArguments *arguments);

/* Appends them to a JSON object that lacks its last brace, or starts one. */
void iso_collected_write_arguments (IsoCollected *collected, const IsoCollectedArguments *arguments,
                                    GString *json);

/* A profile in the making. */

typedef struct {
  IsoFrameId frame;
  IsoFrameId timed_frame; /* another function, if only some of its regions were timed */
  IsoFrameId part_frame;  /* 0 unless it is a loop */
  IsoStackId call_stack;
  guint32 detail; /* that holds only the call stack */
} IsoCollectedFrames;

/* A region or marker that has a key. */
typedef struct {
  guint64 key;
  IsoTime start;
  guint32 thread; /* ISO_NO_SPAN if `index` is among the events */
  guint32 index;
} IsoCollectedKey;

typedef struct {
  IsoCollected *collected;
  IsoBuilder *builder;
  IsoTime origin; /* what becomes time 0 */
  bool has_samples;
  IsoMetricId metric;
  IsoThreadId *threads;
  IsoTime *thread_ends;       /* where what is still open is cut */
  IsoCollectedFrames *frames; /* by a site's row */
  ISO_VECTOR (IsoCollectedKey) keys;
  GHashTable *late_arguments; /* from an entry of `keys` to what other records added, in JSON */
  gsize n_unfinished;
} IsoCollectedMaking;

static inline IsoCollectedFrames *
iso_collected_frames (const IsoCollectedMaking *making, guint32 site)
{
  return &making->frames[iso_id_map_get (&making->collected->site_rows, site)];
}

static inline IsoTime
iso_collected_run_time (const IsoCollectedMaking *making, IsoTime time)
{
  return MAX (time - making->origin, 0);
}

/* frames.c */
void iso_collected_add_frames (IsoCollectedMaking *making);

/* code-names.c: a profile in which each site in the code is a sample, or NULL. Its weight is twice
 * the site's row, plus one for the body of a loop. */
const IsoProfile *iso_collected_name_code (IsoCollected *collected, bool whole_stacks);

/* keys.c */
void iso_collected_index_keys (IsoCollectedMaking *making);

/* The latest that had begun by then, or else the first; NULL if none has the key. */
const IsoCollectedKey *iso_collected_find_key (const IsoCollectedMaking *making, guint64 key,
                                               IsoTime time);

/* All the arguments of something with that key and start, as a JSON object; 0 if it has none. */
IsoStringId iso_collected_arguments (IsoCollectedMaking *making, const IsoCollectedArguments *own,
                                     guint64 key, IsoTime start);

/* lanes.c: the nested regions, and the links between them. */
void iso_collected_add_lanes (IsoCollectedMaking *making);

/* events.c: overlapped regions, markers and counters, and the pauses' effect on samples. */
void iso_collected_add_events (IsoCollectedMaking *making);
void iso_collected_sort_events (IsoCollected *collected);
