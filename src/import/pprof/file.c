#include "import/pprof/file.h"

#include "base/error.h"
#include "model/quantity.h"
#include "native/bytes.h"

#include <glib/gi18n.h>

#define MAX_BYTES ((guint64) 256 << 20)

enum { WIRE_NUMBER = 0, WIRE_BYTES = 2 };

/* Takes a field of the outermost message. False if it can't be one; it may still be cut off. */
static bool
take_field (IsoBytes *bytes)
{
  guint64 tag = iso_bytes_varint (bytes), value = iso_bytes_varint (bytes);
  guint64 field = tag >> 3, wire = tag & 7;
  bool message = field <= 6 || field == 11;

  if (wire == WIRE_BYTES)
    iso_bytes_skip (bytes, value);
  return field > 0 && field <= 15 && (wire == WIRE_BYTES || (wire == WIRE_NUMBER && !message));
}

/* It has no magic number, so the fields of the outermost message have to make sense. */
bool
iso_pprof_recognise (IsoText head)
{
  IsoBytes bytes = iso_bytes (head.start, iso_text_length (head), false);
  guint n_fields = 0;

  while (iso_bytes_left (&bytes) > 0) {
    if (!take_field (&bytes))
      return false;
    n_fields += !bytes.overrun;
  }

  /* The tag of an inner message's first field is a backspace, which no text holds. */
  return n_fields >= 3 && (iso_text_length (head) == ISO_HEAD_SIZE ||
                           memchr (head.start, '\b', iso_text_length (head)) != NULL);
}

/* The strings usually come last, and a file that is cut between two of them is still a message. */
static gsize
count_unnamed (const IsoPprof *pprof)
{
  gsize n = 0;

  for (gsize i = 0; i < pprof->n_functions; i++)
    n += (guint64) pprof->functions[i]->name >= pprof->n_strings ||
         (guint64) pprof->functions[i]->path >= pprof->n_strings;
  return n;
}

/* Without its unit, a value would be a wrong figure. */
static bool
has_its_types (const IsoPprof *pprof)
{
  bool whole = pprof->n_sample_types > 0;

  for (gsize i = 0; i < pprof->n_sample_types; i++)
    whole &= (guint64) pprof->sample_types[i]->name < pprof->n_strings &&
             (guint64) pprof->sample_types[i]->unit < pprof->n_strings;
  return whole;
}

/* The length of the fields that are whole. */
static gsize
whole_size (GBytes *file)
{
  gsize size = g_bytes_get_size (file), left = size;
  IsoBytes bytes = iso_bytes (g_bytes_get_data (file, NULL), size, false);

  while (left > 0 && take_field (&bytes) && !bytes.overrun)
    left = iso_bytes_left (&bytes);
  return size - left;
}

static void
report_damage (IsoBuilder *builder, const IsoPprof *pprof, gsize size, bool cut)
{
  gsize n_unnamed = count_unnamed (pprof);

  if (cut)
    iso_builder_add_problem (
        builder, -1, _ ("Copy or record it again"),
        _ ("The file is cut off or damaged at byte %s; showing what is before it"),
        iso_format_count ((gint64) size).text);
  if (n_unnamed > 0)
    iso_builder_add_problem (builder, -1, _ ("Copy or record it again"),
                             ngettext ("The name or file of %s function is cut off",
                                       "The names or files of %s functions are cut off", n_unnamed),
                             iso_format_count ((gint64) n_unnamed).text);
}

static void *
allocate (void *arena, size_t size)
{
  return iso_arena_alloc (arena, size);
}

/* protobuf-c gives back only its notes on long messages. */
static void
keep (void *arena, void *memory)
{
}

const IsoPprof *
iso_pprof_unpack (const IsoImport *import, IsoArena *arena, GError **error)
{
  const IsoSource *source = import->sources[0];
  g_autoptr (GBytes) file = iso_source_read_all (source, MAX_BYTES, error);

  if (file == NULL)
    return NULL;

  gsize size = whole_size (file);
  const IsoPprof *pprof = iso__pprof__profile__unpack (
      &(ProtobufCAllocator){ allocate, keep, arena }, size, g_bytes_get_data (file, NULL));

  if (pprof == NULL || !has_its_types (pprof)) {
    iso_fail (error, ISO_ERROR_DAMAGED,
              _ ("%s: this pprof profile is cut off or damaged, and its samples can’t be "
                 "named; copy or record it again"),
              source->name);
    return NULL;
  }
  report_damage (import->builder, pprof, size, size < g_bytes_get_size (file));
  return pprof;
}
