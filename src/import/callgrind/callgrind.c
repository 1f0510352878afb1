/* Callgrind's format, which Cachegrind, Xdebug, pprof and converters from Python also write. */

#include "import/callgrind/dumps.h"
#include "import/callgrind/reader.h"
#include "import/scan.h"

#include <glib/gi18n.h>

#define MAX_BANNER_LINES 200

static bool
recognise (IsoText head)
{
  bool has_events = false;
  guint n_foreign = 0;
  IsoText line, key, value;

  while (iso_text_take_line (&head, &line) && n_foreign < MAX_BANNER_LINES) {
    if (iso_text_equals (line, "# callgrind format"))
      return true;
    if (iso_callgrind_split_header (line, &key, &value)) {
      has_events |= iso_text_equals (key, "events") && !iso_text_is_empty (value);
      if (has_events && (iso_text_equals (key, "summary") || iso_text_equals (key, "totals")))
        return true;
      if (iso_text_equals (key, "creator") &&
          (iso_text_has_prefix (value, "callgrind-") || iso_text_has_prefix (value, "xdebug")))
        return true;
    } else if (has_events && iso_text_has_prefix (line, "fn=")) {
      return true;
    } else {
      n_foreign += !iso_text_is_empty (line) && *line.start != '#';
    }
  }
  return has_events && n_foreign == 0;
}

static bool
read_file (IsoCallgrindReader *reader, const IsoSource *source, const char *label, IsoJob *job,
           GError **error)
{
  IsoCallgrindFile *file = &reader->file;

  *file = (IsoCallgrindFile){ .source = source,
                              .label = label,
                              .thread = { ISO_UNKNOWN, ISO_UNKNOWN },
                              .n_positions = 1,
                              .address_column = -1,
                              .part = { NULL, ISO_UNKNOWN, ISO_UNKNOWN } };

  bool ok = iso_callgrind_read_lines (reader, job, error);

  /* A part with no costs still says that its thread was there, or that the file was cut off. */
  if (ok && file->part.set == NULL && file->metrics.len > 0)
    iso_callgrind_begin_part (reader);
  iso_callgrind_end_part (reader);
  iso_bad_lines_report (&file->bad, reader->builder, label);
  for (gsize i = 0; i < G_N_ELEMENTS (file->names); i++) {
    iso_vector_free (&file->names[i].low);
    iso_id_map_clear (&file->names[i].high);
  }
  reader->long_names.len = 0;
  iso_id_map_clear (&reader->long_name_index);
  iso_vector_free (&file->metrics);
  return ok;
}

static bool
read_dumps (IsoCallgrindReader *reader, const IsoImport *import, GError **error)
{
  g_auto (IsoNeighbours) neighbours = iso_neighbours_list (import);
  g_auto (IsoCallgrindDumps) dumps = { 0 };
  guint64 size = 0;

  if (!iso_callgrind_find_dumps (&neighbours, &dumps, error))
    return false;
  for (gsize i = 0; i < dumps.len; i++)
    size += dumps.data[i].size;
  iso_job_begin (import->job, _ ("Reading"), size);
  for (gsize i = 0; i < dumps.len; i++) {
    g_autoptr (IsoSource) source = iso_neighbours_open (&neighbours, dumps.data[i].name, error);
    g_autofree char *label = dumps.len > 1 ? g_filename_display_name (dumps.data[i].name) : NULL;

    if (source == NULL || !read_file (reader, source, label, import->job, error))
      return false;
  }
  if (dumps.len > 1) {
    g_autofree char *count = g_strdup_printf ("%zu", dumps.len);

    iso_builder_add_fact (reader->builder, N_ ("Files of the run"), count);
  }
  return true;
}

/* A run of one part has no parts to tell apart. One that lacks some is not the whole run. */
static void
finish_parts (IsoCallgrindReader *reader)
{
  IsoProfile *profile = reader->builder->profile;
  g_autoptr (GHashTable) parts = g_hash_table_new (NULL, NULL);

  for (gsize i = 0; i < profile->arc_sets.len; i++)
    profile->arc_sets.data[i]->has_levels = reader->has_levels;
  for (gsize i = 0; i < profile->threads.len; i++) {
    g_hash_table_add (parts, GUINT_TO_POINTER (profile->threads.data[i].part));
    if (reader->last_part == 1)
      profile->threads.data[i].part = 0;
  }
  if (reader->file.creator == ISO_CREATOR_CALLGRIND &&
      g_hash_table_size (parts) < reader->last_part)
    iso_builder_add_problem (
        reader->builder, -1,
        _ ("Keep the files of a run in one folder, under the names that Callgrind gave them"),
        _ ("The run was written in at least %u parts, and this is only %u of them"),
        reader->last_part, g_hash_table_size (parts));
}

static bool
read_callgrind (const IsoImport *import, GError **error)
{
  g_autoptr (GHashTable) facts = g_hash_table_new (g_str_hash, g_str_equal);
  IsoCallgrindReader reader = { import->builder, .facts = facts };
  iso_vector_extend (&reader.visits, import->builder->profile->frames.len);

  bool ok = read_dumps (&reader, import, error);

  if (ok) {
    iso_callgrind_unify_functions (&reader);
    if (reader.file.creator == ISO_CREATOR_CALLGRIND)
      iso_callgrind_name_addresses (import->builder);
    iso_callgrind_finish_events (&reader);
    finish_parts (&reader);

    /* Whatever damage has been reported explains it. */
    if (import->builder->profile->problems.len == 0 && reader.n_undefined == 0)
      iso_callgrind_check_calls (&reader);
  }
  if (reader.n_undefined > 0)
    iso_builder_add_problem (import->builder, -1, NULL,
                             ngettext ("%llu name is used but never given, and shows as [unknown]",
                                       "%llu names are used but never given, and show as [unknown]",
                                       reader.n_undefined),
                             (unsigned long long) reader.n_undefined);
  iso_vector_free (&reader.recent);
  iso_vector_free (&reader.has_body);
  iso_vector_free (&reader.visits);
  iso_vector_free (&reader.events);
  iso_vector_free (&reader.long_names);
  return ok;
}

const IsoFormat iso_format_callgrind = {
  .id = "callgrind",
  .title = N_ ("Callgrind and Cachegrind"),
  .recognise = recognise,
  .read = read_callgrind,
  .opens_folder = true,
  .recording_key = iso_callgrind_recording_key,
};
