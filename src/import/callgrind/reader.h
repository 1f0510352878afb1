#pragma once

#include "import/bad-lines.h"
#include "import/format.h"
#include "import/scan.h"

/* The state of reading a Callgrind run, shared by the files of this folder. */

#define ISO_CALLGRIND_MAX_EVENTS 256
#define ISO_CALLGRIND_MAX_POSITIONS 4

/* Stands for the file of an interpreter's built-in functions, which have none. */
#define ISO_CALLGRIND_BUILT_IN (G_MAXUINT32 - 1)

/* Marks a function's name that is no string, but an index among the reader's long names. */
#define ISO_CALLGRIND_LONG_NAME (1u << 31)

typedef enum {
  ISO_CALLGRIND_OBJECT,   /* names are IsoModuleIds */
  ISO_CALLGRIND_FILE,     /* IsoFileIds */
  ISO_CALLGRIND_FUNCTION, /* IsoStringIds, or long names */
  ISO_CALLGRIND_N_TABLES,
} IsoCallgrindTable;

typedef enum {
  ISO_CREATOR_UNSTATED,
  ISO_CREATOR_CALLGRIND,
  ISO_CREATOR_CACHEGRIND,
  ISO_CREATOR_XDEBUG,
  ISO_CREATOR_ISOTHERM,
  ISO_CREATOR_OTHER,
} IsoCallgrindCreator;

/* A function's name with a context after it. */
typedef struct {
  IsoContext context;
  IsoStringId name;
  IsoContextId id; /* in the last set that had it */
  const IsoArcSet *set;
} IsoCallgrindLongName;

/* A function as lines name it. */
typedef struct {
  guint32 name; /* as in ISO_CALLGRIND_FUNCTION */
  IsoModuleId module;
  IsoFileId file;
} IsoCallgrindName;

typedef struct {
  IsoModuleId module;
  IsoFileId file;
  IsoFunctionId function;
} IsoCallgrindRecent;

/* Where a frame came last, which spares most look-ups. */
typedef struct {
  guint32 rows[2]; /* of its self cost at the outer and an inner level, in whichever set that was */
  IsoFrameId next; /* the frame that followed it */
} IsoCallgrindVisit;

/* What an "event:" line says. */
typedef struct {
  IsoStringId name;
  IsoStringId formula;
  IsoStringId description;
} IsoCallgrindEvent;

/* One dump of one thread: a header, and the lines up to the next header. */
typedef struct {
  IsoArcSet *set;  /* NULL before its first cost */
  IsoCost summary; /* of the first event, as the file states it; or ISO_UNKNOWN */
  IsoCost totals;
  IsoContextId pools[2]; /* of the outer and the inner levels; 0 until they are needed */
} IsoCallgrindPart;

/* What a file's ids stand for, each value plus one. Tools number their names from 1 up. */
typedef struct {
  IsoIds low;
  IsoIdMap high;
} IsoCallgrindIds;

#define ISO_CALLGRIND_FIRST_HIGH_ID (1 << 20)

/* What lasts for one file. */
typedef struct {
  const IsoSource *source;
  const char *label; /* for problems; NULL if the run has no other file */
  IsoCallgrindIds names[ISO_CALLGRIND_N_TABLES];
  IsoCallgrindCreator creator;
  bool has_preamble;  /* it starts with something other than Cachegrind's "desc:" or "cmd:" */
  bool states_levels; /* an export of ours says that its recursion levels are true */
  bool names_callers; /* and that its names have callers after them */
  IsoThread thread;
  IsoIds metrics;
  guint n_positions;
  int address_column; /* or -1 */
  int line_column;
  IsoCallgrindPart part;
  IsoBadLines bad;
} IsoCallgrindFile;

typedef struct {
  IsoBuilder *builder;
  IsoCallgrindFile file;
  ISO_VECTOR (IsoCallgrindRecent) recent; /* by name: the last function that had it */
  ISO_VECTOR (bool) has_body;             /* by function: it is more than a callee */
  ISO_VECTOR (IsoCallgrindVisit) visits;  /* by frame */
  ISO_VECTOR (IsoCallgrindEvent) events;
  ISO_VECTOR (IsoCallgrindLongName) long_names;
  IsoIdMap long_name_index;
  GHashTable *facts;     /* the labels that were seen */
  guint64 n_undefined;   /* ids that were used with no name given */
  IsoModuleId built_ins; /* 0 until there is one */
  guint32 last_part;
  IsoMetricFlags flags; /* that the file states for all events */
  bool counts_calls;
  bool has_levels;
} IsoCallgrindReader;

/* contexts.c */

/* Takes the context off the end of a function's name. It is empty, or starts with an apostrophe. */
IsoText iso_callgrind_take_context (const IsoCallgrindFile *file, IsoText *name);

/* The long name, or `name` itself if the context is empty. One that `has_id` is spelled out only
 * once in its file. */
guint32 iso_callgrind_name_in_context (IsoCallgrindReader *reader, IsoStringId name, IsoText text,
                                       bool has_id);

static inline IsoStringId
iso_callgrind_plain_name (const IsoCallgrindReader *reader, guint32 name)
{
  return name & ISO_CALLGRIND_LONG_NAME
             ? reader->long_names.data[name & ~ISO_CALLGRIND_LONG_NAME].name
             : name;
}

/* Where the self costs of a function in some context go, in the part that is being read. */
typedef struct {
  const IsoArcSet *set;
  IsoContextId context;
  IsoContextId of_frames; /* the same, or its pool */
  gsize member;           /* its row among the pools' members, if it has a pool */
  bool inner;
} IsoCallgrindBlock;

IsoCallgrindBlock iso_callgrind_begin_block (IsoCallgrindReader *reader, IsoFunctionId function,
                                             guint32 name);

/* The name's context in the part that is being read. */
static inline IsoContextId
iso_callgrind_context (IsoCallgrindReader *reader, guint32 name)
{
  if (!(name & ISO_CALLGRIND_LONG_NAME))
    return 0;

  IsoCallgrindLongName *entry = &reader->long_names.data[name & ~ISO_CALLGRIND_LONG_NAME];
  IsoArcSet *set = reader->file.part.set;

  if (entry->set != set) {
    iso_vector_push (&set->contexts, entry->context);
    entry->set = set;
    entry->id = set->contexts.len;
  }
  return entry->id;
}

/* names.c */

guint32 iso_callgrind_define_name (IsoCallgrindReader *reader, IsoCallgrindTable table,
                                   IsoText text);

/* What follows the "=" of a line: "(7) name" defines id 7, and "(7)" uses it. */
G_ALWAYS_INLINE static inline guint32
iso_callgrind_name (IsoCallgrindReader *reader, IsoCallgrindTable table, IsoText text)
{
  IsoText rest = text;
  guint64 id;
  guint32 known;

  if (iso_text_take (&rest, "(") && iso_line_take_decimal (&rest, &id) &&
      iso_text_equals (rest, ")") && id < reader->file.names[table].low.len &&
      (known = reader->file.names[table].low.data[id]) != 0)
    return known - 1;
  return iso_callgrind_define_name (reader, table, text);
}

IsoFunctionId iso_callgrind_add_function (IsoCallgrindReader *reader, IsoCallgrindName name);

static inline IsoFunctionId
iso_callgrind_function (IsoCallgrindReader *reader, IsoCallgrindName name)
{
  name.name = iso_callgrind_plain_name (reader, name.name);
  if (name.name < reader->recent.len) {
    IsoCallgrindRecent recent = reader->recent.data[name.name];

    if (recent.function != 0 && recent.module == name.module && recent.file == name.file)
      return recent.function;
  }
  return iso_callgrind_add_function (reader, name);
}

/* header.c */

/* A line of the form "key: value". Fails only past a limit. */
bool iso_callgrind_read_header (IsoCallgrindReader *reader, IsoText key, IsoText value,
                                GError **error);

/* Splits such a line. */
bool iso_callgrind_split_header (IsoText line, IsoText *key, IsoText *value);

void iso_callgrind_begin_part (IsoCallgrindReader *reader);
void iso_callgrind_end_part (IsoCallgrindReader *reader);

/* body.c */

bool iso_callgrind_read_lines (IsoCallgrindReader *reader, IsoJob *job, GError **error);

/* events.c: gives the metrics their units and descriptions, and adds the derived ones. */
void iso_callgrind_finish_events (IsoCallgrindReader *reader);

/* balance.c: adds a problem if calls cost far more than what they call. */
void iso_callgrind_check_calls (IsoCallgrindReader *reader);

/* addresses.c: names functions that have only an address. No function may be added afterwards. */
void iso_callgrind_name_addresses (IsoBuilder *builder);

/* unify.c: makes one function of those that a dialect names in several ways. */
void iso_callgrind_unify_functions (IsoCallgrindReader *reader);
