#pragma once

#include "import/bad-lines.h"
#include "import/format.h"
#include "import/scan.h"

/* The state of reading a Callgrind run, shared by the files of this folder. */

#define ISO_CALLGRIND_MAX_EVENTS 256
#define ISO_CALLGRIND_MAX_POSITIONS 4

/* Stands for the file of an interpreter's built-in functions, which have none. */
#define ISO_CALLGRIND_BUILT_IN (G_MAXUINT32 - 1)

typedef enum {
  ISO_CALLGRIND_OBJECT,   /* names are IsoModuleIds */
  ISO_CALLGRIND_FILE,     /* IsoFileIds */
  ISO_CALLGRIND_FUNCTION, /* IsoStringIds */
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

/* A function as lines name it. */
typedef struct {
  IsoStringId name;
  IsoModuleId module;
  IsoFileId file;
} IsoCallgrindName;

typedef struct {
  IsoModuleId module;
  IsoFileId file;
  IsoFunctionId function;
} IsoCallgrindRecent;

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
} IsoCallgrindPart;

/* What lasts for one file. */
typedef struct {
  const IsoSource *source;
  const char *label;                      /* for problems; NULL if the run has no other file */
  IsoIdMap names[ISO_CALLGRIND_N_TABLES]; /* each value plus one */
  IsoCallgrindCreator creator;
  bool has_preamble; /* it starts with something other than Cachegrind's "desc:" or "cmd:" */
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
  ISO_VECTOR (IsoCallgrindEvent) events;
  GHashTable *facts;     /* the labels that were seen */
  guint64 n_undefined;   /* ids that were used with no name given */
  IsoModuleId built_ins; /* 0 until there is one */
  guint32 last_part;
  IsoMetricFlags flags; /* that the file states for all events */
  bool counts_calls;
} IsoCallgrindReader;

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
      iso_text_equals (rest, ")") && (known = iso_id_map_get (&reader->file.names[table], id)) != 0)
    return known - 1;
  return iso_callgrind_define_name (reader, table, text);
}

IsoFunctionId iso_callgrind_add_function (IsoCallgrindReader *reader, IsoCallgrindName name);

static inline IsoFunctionId
iso_callgrind_function (IsoCallgrindReader *reader, IsoCallgrindName name)
{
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

/* unify.c: makes one function of those that a dialect names in several ways. */
void iso_callgrind_unify_functions (IsoCallgrindReader *reader);
