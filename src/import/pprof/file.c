#include "import/pprof/file.h"

#include "base/error.h"
#include "model/quantity.h"

#include <glib/gi18n.h>

#define MAX_BYTES ((guint64) 256 << 20)

enum { WIRE_NUMBER = 0, WIRE_BYTES = 2 };

enum { FIELD_SAMPLE = 2 };

typedef struct {
  guint64 number;
  IsoBytes content; /* of one that isn't a plain number */
} Field;

/* Takes a field of the outermost message. False if it can't be one; it may still be cut off. */
static bool
take_field (IsoBytes *bytes, Field *field)
{
  guint64 tag = iso_bytes_varint (bytes), value = iso_bytes_varint (bytes);
  guint64 number = tag >> 3, wire = tag & 7;
  bool message = number <= 6 || number == 11;

  *field = (Field){ number, iso_bytes_take (bytes, wire == WIRE_BYTES ? value : 0, 1) };
  return number > 0 && number <= 15 && (wire == WIRE_BYTES || (wire == WIRE_NUMBER && !message));
}

/* It has no magic number, so the fields of the outermost message have to make sense. */
bool
iso_pprof_recognise (IsoText head)
{
  IsoBytes bytes = iso_bytes (head.start, iso_text_length (head), false);
  guint n_fields = 0;
  Field field;

  while (iso_bytes_left (&bytes) > 0) {
    if (!take_field (&bytes, &field))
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

/* Finds the fields that are whole, and returns a copy of those that aren't samples. */
static GByteArray *
sort_fields (IsoPprofFile *file)
{
  IsoBytes bytes =
      iso_bytes (g_bytes_get_data (file->bytes, NULL), g_bytes_get_size (file->bytes), false);
  GByteArray *tables = g_byte_array_new ();
  Field field;

  file->fields = iso_bytes (bytes.at, 0, false);
  while (iso_bytes_left (&bytes) > 0 && take_field (&bytes, &field) && !bytes.overrun) {
    if (field.number == FIELD_SAMPLE)
      file->n_samples++;
    else
      g_byte_array_append (tables, file->fields.end, bytes.at - file->fields.end);
    file->fields.end = bytes.at;
  }
  return tables;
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

typedef struct {
  IsoArena *arena;
  IsoJob *job;
} Store;

/* The job is asked whenever the arena has to grow. */
static void *
allocate (void *context, size_t size)
{
  const Store *store = context;

  return size < store->arena->left || iso_job_reserve (store->job, size, NULL)
             ? iso_arena_alloc (store->arena, size)
             : NULL;
}

/* protobuf-c gives back only its notes on long messages. */
static void
keep (void *context, void *memory)
{
}

bool
iso_pprof_file_read (IsoPprofFile *file, const IsoImport *import, GError **error)
{
  const IsoSource *source = import->sources[0];

  *file = (IsoPprofFile){ .bytes = iso_source_read_all (source, MAX_BYTES, import->job, error) };
  if (file->bytes == NULL || !iso_job_reserve (import->job, source->size, error))
    return false;

  g_autoptr (GByteArray) tables = sort_fields (file);
  ProtobufCAllocator allocator = { allocate, keep, &(Store){ &file->arena, import->job } };
  gsize size = iso_bytes_left (&file->fields);

  file->tables = iso__pprof__profile__unpack (&allocator, tables->len, tables->data);
  if (!iso_job_advance (import->job, 0, error))
    return false;
  if (file->tables == NULL || !has_its_types (file->tables))
    return iso_fail (error, ISO_ERROR_DAMAGED,
                     _ ("%s: this pprof profile is cut off or damaged, and its samples can’t be "
                        "named; copy or record it again"),
                     source->name);
  report_damage (import->builder, file->tables, size, size < g_bytes_get_size (file->bytes));
  return true;
}

void
iso_pprof_file_clear (IsoPprofFile *file)
{
  g_clear_pointer (&file->bytes, g_bytes_unref);
  iso_arena_clear (&file->arena);
}

const IsoPprofSample *
iso_pprof_samples_next (IsoPprofSamples *samples)
{
  ProtobufCAllocator allocator = { allocate, keep, &(Store){ &samples->arena, samples->job } };
  Field field;

  while (take_field (&samples->unread, &field) && field.number != FIELD_SAMPLE)
    continue;
  iso_arena_clear (&samples->arena);
  return iso__pprof__sample__unpack (&allocator, iso_bytes_left (&field.content), field.content.at);
}

void
iso_pprof_samples_clear (IsoPprofSamples *samples)
{
  iso_arena_clear (&samples->arena);
}
