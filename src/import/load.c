#include "import/load.h"

#include "base/error.h"
#include "import/format.h"

#include <glib/gi18n.h>

static const IsoFormat *
recognise (const IsoSource *source, GError **error)
{
  g_autofree char *head = g_malloc (ISO_HEAD_SIZE);
  gssize n = iso_source_read (source, 0, head, ISO_HEAD_SIZE, error);

  if (n < 0)
    return NULL;
  for (const IsoFormat *const *format = iso_formats; *format != NULL; format++) {
    if ((*format)->recognise ((IsoText){ head, head + n }))
      return *format;
  }
  iso_fail (error, ISO_ERROR_UNRECOGNISED, _ ("%s: not a profile in any known format"),
            source->name);
  return NULL;
}

IsoProfile *
iso_load_source (const IsoSource *source, const IsoLoadOptions *options, IsoJob *job,
                 GError **error)
{
  static const IsoLoadOptions no_options;
  const IsoFormat *format = recognise (source, error);

  if (format == NULL)
    return NULL;

  g_autoptr (IsoBuilder) builder = iso_builder_new ();
  IsoImport import = { &source, 1, options != NULL ? options : &no_options, job, builder };

  builder->profile->format = iso_builder_string (builder, format->id);
  builder->profile->path = iso_builder_string (builder, source->path);
  builder->profile->recorded_at = source->modified;
  iso_job_begin (job, _ ("Reading"), source->size);
  if (!format->read (&import, error))
    return NULL;

  IsoProfile *profile = iso_builder_finish (builder, error);

  if (profile == NULL)
    g_prefix_error (error, "%s: ", source->name);
  return profile;
}

/* The first file, by name, of a format that is recorded as a folder. */
static IsoSource *
open_folder (const char *path, GError **error)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, error);
  g_autoptr (IsoSource) first = NULL;
  const char *name;

  if (folder == NULL)
    return NULL;
  while ((name = g_dir_read_name (folder)) != NULL) {
    g_autofree char *file = g_build_filename (path, name, NULL);
    g_autoptr (IsoSource) source = iso_source_open_regular (file, NULL);
    const IsoFormat *format = source != NULL ? recognise (source, NULL) : NULL;

    if (format != NULL && format->opens_folder &&
        (first == NULL || strcmp (source->path, first->path) < 0)) {
      g_clear_pointer (&first, iso_source_free);
      first = g_steal_pointer (&source);
    }
  }
  if (first == NULL) {
    g_autofree char *shown = g_filename_display_name (path);

    iso_fail (error, ISO_ERROR_UNRECOGNISED,
              _ ("%s: this folder isn’t one recording; open a file in it"), shown);
  }
  return g_steal_pointer (&first);
}

IsoProfile *
iso_load (const char *path, const IsoLoadOptions *options, IsoJob *job, GError **error)
{
  g_autoptr (IsoSource) source = g_file_test (path, G_FILE_TEST_IS_DIR)
                                     ? open_folder (path, error)
                                     : iso_source_open (path, job, error);

  return source != NULL ? iso_load_source (source, options, job, error) : NULL;
}

IsoLoadOptions *
iso_load_options_copy (const IsoLoadOptions *options)
{
  IsoLoadOptions *copy = g_memdup2 (options, sizeof *options);

  copy->sysroot = g_strdup (options->sysroot);
  copy->debug_dirs = g_strdupv (options->debug_dirs);
  copy->kallsyms = g_strdup (options->kallsyms);
  copy->executable = g_strdup (options->executable);
  return copy;
}

void
iso_load_options_free (IsoLoadOptions *options)
{
  g_free (options->sysroot);
  g_strfreev (options->debug_dirs);
  g_free (options->kallsyms);
  g_free (options->executable);
  g_free (options);
}
