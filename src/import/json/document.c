#include "import/json/document.h"

#include "base/error.h"
#include "import/decimal.h"
#include "import/json/scanner.h"
#include "import/json/stream.h"

#include <glib/gi18n.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (json_tokener, json_tokener_free)

IsoJsonValue *
iso_json_parse (IsoText text)
{
  g_autoptr (json_tokener) tokener = json_tokener_new ();

  return json_tokener_parse_ex (tokener, text.start, (int) iso_text_length (text));
}

static void
explain_fault (const IsoStream *stream, enum json_tokener_error fault, GError **error)
{
  const char *name = stream->source->name;
  unsigned long long position = iso_stream_position (stream);

  if (fault == json_tokener_continue)
    iso_fail (error, ISO_ERROR_DAMAGED,
              _ ("%s: the JSON is cut off at byte %llu, and this format needs all of it; copy or "
                 "record it again"),
              name, position);
  else if (fault == json_tokener_error_depth)
    iso_fail (error, ISO_ERROR_LIMIT,
              _ ("%s: the JSON at byte %llu is nested deeper than the limit of %d levels"), name,
              position, ISO_MAX_JSON_DEPTH);
  else
    iso_fail (error, ISO_ERROR_DAMAGED,
              _ ("%s: the JSON is damaged at byte %llu (%s); copy or record it again"), name,
              position, json_tokener_error_desc (fault));
}

IsoJsonValue *
iso_json_read (const IsoImport *import, const IsoSource *source, GError **error)
{
  g_autoptr (json_tokener) tokener = json_tokener_new_ex (ISO_MAX_JSON_DEPTH);
  g_auto (IsoStream) stream = iso_stream_open (source, import->job);
  g_autoptr (IsoJsonValue) root = NULL;

  if (source->size > ISO_MAX_JSON_BYTES) {
    iso_fail (error, ISO_ERROR_LIMIT, _ ("%s: larger than this format’s limit of %zu MiB"),
              source->name, ISO_MAX_JSON_BYTES >> 20);
    return NULL;
  }
  iso_stream_refill (&stream);
  stream.unread = iso_json_find_root (stream.unread);
  do {
    root =
        json_tokener_parse_ex (tokener, stream.unread.start, (int) iso_text_length (stream.unread));
    stream.unread.start += json_tokener_get_parse_end (tokener);
  } while (json_tokener_get_error (tokener) == json_tokener_continue &&
           iso_stream_refill (&stream));
  if (root != NULL && iso_stream_peek (&stream) != 0)
    iso_stream_report_rest (&stream, import->builder);
  if (!iso_stream_check (&stream, error))
    return NULL;
  if (root == NULL)
    explain_fault (&stream, json_tokener_get_error (tokener), error);
  return g_steal_pointer (&root);
}

bool
iso_json_scale (IsoJsonValue *number, int decimals, gint64 *value)
{
  if (json_object_is_type (number, json_type_int)) {
    gint64 whole = json_object_get_int64 (number);

    return iso_decimal_scale (
        (IsoDecimal){ whole < 0 ? -(guint64) whole : (guint64) whole, 0, whole < 0 }, decimals,
        value);
  }
  if (!json_object_is_type (number, json_type_double) &&
      !json_object_is_type (number, json_type_string))
    return false;

  /* json-c keeps the digits of each fraction that it parses. */
  IsoText digits = iso_text (json_object_get_string (number));

  return iso_text_take_scaled (&digits, decimals, value) && iso_text_is_empty (digits);
}

gint64
iso_json_index (IsoJsonValue *number)
{
  gint64 index;

  return iso_json_scale (number, 0, &index) && index >= 0 && index < G_MAXINT32 ? index : -1;
}
