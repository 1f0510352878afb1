#include "import/json/document.h"

#include "base/error.h"
#include "model/quantity.h"

#include <glib/gi18n.h>

#define MAX_BYTES ((guint64) 1 << 30)

bool
iso_json_document_read (IsoJsonDocument *document, const IsoImport *import, GError **error)
{
  *document =
      (IsoJsonDocument){ import, iso_source_read_all (import->sources[0], MAX_BYTES, error) };
  if (document->bytes == NULL)
    return false;

  const char *start = g_bytes_get_data (document->bytes, NULL);

  document->unread =
      iso_json_find_root ((IsoText){ start, start + g_bytes_get_size (document->bytes) });
  return iso_job_advance (import->job, import->sources[0]->size / 2, error);
}

bool
iso_json_document_check (IsoJsonDocument *document, bool taken, GError **error)
{
  const char *name = document->import->sources[0]->name;

  iso_json_peek (&document->unread);

  IsoQuantity position = iso_format_count (
      (gint64) (g_bytes_get_size (document->bytes) - iso_text_length (document->unread)));

  if (!taken && iso_text_is_empty (document->unread))
    return iso_fail (error, ISO_ERROR_DAMAGED,
                     _ ("%s: the JSON is cut off at byte %s, and this format needs all of it; copy "
                        "or record it again"),
                     name, position.text);
  if (!taken)
    return iso_fail (error, ISO_ERROR_DAMAGED,
                     _ ("%s: the JSON is damaged at byte %s, or nested deeper there than the limit "
                        "of %d levels; copy or record it again"),
                     name, position.text, ISO_MAX_JSON_DEPTH);
  if (!iso_text_is_empty (document->unread))
    iso_builder_add_problem (document->import->builder, -1, NULL,
                             _ ("What follows byte %s is no part of the profile, and was left out"),
                             position.text);
  return iso_job_advance (document->import->job, 0, error);
}

void
iso_json_document_clear (IsoJsonDocument *document)
{
  g_clear_pointer (&document->bytes, g_bytes_unref);
}
