#include "import/gprof/gmon-program.h"

#include "base/error.h"
#include "import/gprof/gmon-records.h"
#include "import/neighbours.h"

#include <glib/gi18n.h>

/* The C library rounds the end of the code up to a multiple of this. */
#define END_ALIGNMENT 4

typedef enum { FITS_NOT, FITS_PERHAPS, FITS } Fit;

/* A call is counted at the start of the callee, by a call of mcount() or its like. */
static bool
calls_fit (IsoBinary *program, const IsoGmonRecords *records)
{
  for (gsize i = 0; i < records->arcs.len; i++) {
    if (iso_binary_function_at (program, records->arcs.data[i].to) == NULL)
      return false;
  }
  return true;
}

static Fit
fit_of (IsoBinary *program, GBytes *contents)
{
  g_auto (IsoGmonRecords) records =
      iso_gmon_records_parse (contents, iso_binary_info (program)->word_size);
  guint64 end;

  if (records.histograms.len + records.arcs.len == 0 || !calls_fit (program, &records))
    return FITS_NOT;
  if (records.histograms.len != 1 || !iso_binary_address_of_symbol (program, "etext", &end))
    return FITS_PERHAPS;
  return records.histograms.data[0].high - end < END_ALIGNMENT ? FITS : FITS_NOT;
}

static IsoBinary *
open_named (const IsoImport *import, GBytes *contents, const IsoSearch *search, GError **error)
{
  g_autoptr (IsoBinary) program =
      iso_binary_open (import->options->executable, NULL, search, error);
  g_autofree char *shown = g_filename_display_name (import->options->executable);

  if (program == NULL || fit_of (program, contents) != FITS_NOT)
    return g_steal_pointer (&program);
  iso_fail (error, ISO_ERROR_NEEDS_INPUT,
            _ ("%s: its addresses don’t fit %s, which is another program or was built again; name "
               "the program that wrote it, or run this one again"),
            import->sources[0]->name, shown);
  return NULL;
}

static bool
are_copies (const IsoBinary *a, const IsoBinary *b)
{
  return *iso_binary_info (a)->build_id != '\0' &&
         g_str_equal (iso_binary_info (a)->build_id, iso_binary_info (b)->build_id);
}

/* NULL unless exactly one fits. */
static IsoBinary *
open_beside (const IsoImport *import, GBytes *contents, const IsoSearch *search)
{
  g_auto (IsoNeighbours) neighbours = iso_neighbours_list (import);
  g_autoptr (IsoBinary) found = NULL;

  for (GStrv name = neighbours.names; *name != NULL; name++) {
    const char *path = g_hash_table_lookup (neighbours.places, *name);
    g_autoptr (IsoBinary) program = iso_binary_open (path, NULL, search, NULL);

    if (program == NULL || !iso_binary_info (program)->has_code ||
        fit_of (program, contents) != FITS)
      continue;
    if (found == NULL)
      found = g_steal_pointer (&program);
    else if (!are_copies (found, program))
      return NULL;
  }
  return g_steal_pointer (&found);
}

IsoBinary *
iso_gmon_find_program (const IsoImport *import, GBytes *contents, const IsoSearch *search,
                       GError **error)
{
  if (import->options->executable != NULL)
    return open_named (import, contents, search, error);

  IsoBinary *program =
      import->sources[0]->path != NULL ? open_beside (import, contents, search) : NULL;

  if (program == NULL)
    iso_fail (error, ISO_ERROR_NEEDS_INPUT,
              _ ("%s: holds only addresses, and no one program beside it fits them; name the "
                 "program that wrote it with --executable"),
              import->sources[0]->name);
  return program;
}
