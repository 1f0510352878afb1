#include "import/callgrind/dumps.h"

#include "import/callgrind/reader.h"
#include "import/scan.h"

typedef struct {
  IsoCallgrindDump dump;
  IsoText pid;
  IsoText command;
  IsoText stem; /* the whole name unless that agrees with the header */
  bool named_by_callgrind;
} Identity;

static Identity
identify (const char *name, IsoText head)
{
  Identity identity = { { name }, iso_text (""), iso_text (""), iso_text (name) };
  IsoCallgrindDump *dump = &identity.dump;
  IsoText line, key, value;

  while (iso_text_take_line (&head, &line) && !iso_text_has_prefix (line, "events:")) {
    if (!iso_callgrind_split_header (line, &key, &value))
      continue;
    if (iso_text_equals (key, "pid"))
      identity.pid = value;
    else if (iso_text_equals (key, "cmd"))
      identity.command = value;
    else if (iso_text_equals (key, "part"))
      iso_text_take_decimal (&value, &dump->part);
    else if (iso_text_equals (key, "thread"))
      iso_text_take_decimal (&value, &dump->thread);
    else if (iso_text_equals (key, "desc"))
      dump->last |= iso_text_equals (value, "Trigger: Program termination");
  }

  g_autofree char *thread = g_strdup_printf ("-%02" G_GUINT64_FORMAT, dump->thread);
  g_autofree char *part = g_strdup_printf (".%" G_GUINT64_FORMAT, dump->part);
  IsoText stem = identity.stem;

  identity.named_by_callgrind = !iso_text_is_empty (identity.pid) &&
                                (dump->thread == 0 || iso_text_take_suffix (&stem, thread)) &&
                                (dump->last || iso_text_take_suffix (&stem, part));
  if (identity.named_by_callgrind)
    identity.stem = stem;
  return identity;
}

/* In a container every run may have the same pid, so the names must agree too. */
static char *
key_of (const Identity *identity)
{
  return g_strdup_printf ("%.*s\n%.*s\n%.*s\n%d%d", (int) iso_text_length (identity->stem),
                          identity->stem.start, (int) iso_text_length (identity->pid),
                          identity->pid.start, (int) iso_text_length (identity->command),
                          identity->command.start, identity->dump.thread != 0,
                          identity->named_by_callgrind);
}

char *
iso_callgrind_recording_key (const char *name, IsoText head)
{
  Identity identity = identify (name, head);

  return key_of (&identity);
}

static bool
may_be_dump (const char *name, const char *stem)
{
  IsoText rest = iso_text (name);

  return iso_text_take (&rest, stem) && rest.start[strspn (rest.start, ".-0123456789")] == '\0';
}

static void
add_if_same_run (const IsoNeighbours *neighbours, const char *name, const char *key,
                 IsoCallgrindDumps *dumps)
{
  g_autoptr (IsoSource) source = iso_neighbours_peek (neighbours, name);
  IsoText head;
  g_autofree char *buffer = source != NULL ? iso_read_head (source, &head, NULL) : NULL;

  if (buffer == NULL)
    return;

  Identity identity = identify (name, head);
  g_autofree char *own_key = key_of (&identity);

  identity.dump.size = source->size;
  if (g_str_equal (key, own_key))
    iso_vector_push (dumps, identity.dump);
}

static int
compare_dumps (gconstpointer a, gconstpointer b, gpointer unused)
{
  const IsoCallgrindDump *x = a, *y = b;

  return x->part != y->part ? ISO_COMPARE (x->part, y->part) : ISO_COMPARE (x->thread, y->thread);
}

/* Dumps that follow the end of the run are left over from a longer one. If the opened file is
 * among them, they are all that remains of its run. */
static void
drop_other_runs (IsoCallgrindDumps *dumps, const IsoCallgrindDump *own)
{
  guint64 last_part = G_MAXUINT64;
  gsize n = 0;

  for (gsize i = 0; i < dumps->len; i++) {
    if (dumps->data[i].last)
      last_part = MIN (last_part, dumps->data[i].part);
  }

  bool own_is_left_over = own->part > last_part || (own->part == last_part && !own->last);

  for (gsize i = 0; i < dumps->len; i++) {
    IsoCallgrindDump dump = dumps->data[i];

    if ((dump.part > last_part || (dump.part == last_part && !dump.last)) == own_is_left_over)
      dumps->data[n++] = dump;
  }
  dumps->len = n;
}

bool
iso_callgrind_find_dumps (const IsoNeighbours *neighbours, IsoCallgrindDumps *dumps, GError **error)
{
  const IsoSource *source = neighbours->import->sources[0];
  IsoText head;
  g_autofree char *buffer = iso_read_head (source, &head, error);

  if (buffer == NULL)
    return false;

  Identity own = identify (neighbours->own_name, head);
  g_autofree char *key = key_of (&own);
  g_autofree char *stem = g_strndup (own.stem.start, iso_text_length (own.stem));

  own.dump.size = source->size;
  iso_vector_push (dumps, own.dump);
  for (GStrv name = neighbours->names; own.named_by_callgrind && *name != NULL; name++) {
    if (!g_str_equal (*name, neighbours->own_name) && may_be_dump (*name, stem))
      add_if_same_run (neighbours, *name, key, dumps);
  }
  drop_other_runs (dumps, &own.dump);
  iso_vector_sort (dumps, compare_dumps, NULL);
  return true;
}
