/* The HTML page of trace2html, which SEAPI writes by default: the viewer's code, and then each
 * trace in a script element, gzipped and in base64. */

#include "import/chrome/trace.h"
#include "import/json/stream.h"
#include "import/scan.h"
#include "import/unpack.h"

#include <glib/gi18n.h>

#define ELEMENT "<script id=\"viewer-data\""

/* Moves past the next occurrence. */
static bool
pass (IsoStream *stream, const char *wanted)
{
  IsoText *unread = &stream->unread;
  const char *found;

  while ((found = iso_text_find (*unread, wanted)) == NULL) {
    unread->start = unread->end - MIN (strlen (wanted), iso_text_length (*unread));
    if (!iso_stream_refill (stream))
      return false;
  }
  unread->start = found + strlen (wanted);
  return true;
}

static bool
decode_element (IsoStream *stream, IsoSource *packed, GError **error)
{
  IsoText *unread = &stream->unread;
  guint save = 0;
  int state = 0;

  do {
    const char *tag = memchr (unread->start, '<', iso_text_length (*unread));
    gsize length = (tag != NULL ? tag : unread->end) - unread->start;
    g_autofree guchar *bytes = g_malloc (length + 3);
    gsize n = g_base64_decode_step (unread->start, length, bytes, &state, &save);

    unread->start += length;
    if (!iso_source_append (packed, bytes, n, error))
      return false;
  } while (iso_text_is_empty (*unread) && iso_stream_refill (stream));
  return true;
}

/* A page can also hold ftrace's text, in which the file's reader finds nothing. */
static bool
read_element (IsoTrace *trace, IsoStream *stream, guint number, GError **error)
{
  g_autofree char *label = g_strdup_printf (_ ("Trace %u of the page"), number);
  g_autoptr (IsoSource) packed = iso_source_new_temporary (stream->source->name, error);
  IsoJob inner = iso_job_part (stream->job);
  g_auto (IsoUnpacked) unpacked = { 0 };

  if (packed == NULL || !decode_element (stream, packed, error) ||
      !iso_unpack (packed, &unpacked, &inner, error))
    return false;
  if (unpacked.damage != NULL || unpacked.sources->len == 0)
    iso_builder_add_problem (trace->builder, -1, _ ("Copy or export the page again"),
                             _ ("Trace %u of the page is damaged, and couldn’t all be unpacked"),
                             number);
  return unpacked.sources->len == 0 ||
         iso_trace_read_file (trace, unpacked.sources->pdata[0], label, &inner, error);
}

bool
iso_trace_read_page (IsoTrace *trace, const IsoSource *source, IsoJob *job, GError **error)
{
  g_auto (IsoStream) stream = iso_stream_open (source, job);

  for (guint number = 1; pass (&stream, ELEMENT) && pass (&stream, ">"); number++) {
    if (!read_element (trace, &stream, number, error))
      return false;
  }
  return iso_stream_check (&stream, error);
}
