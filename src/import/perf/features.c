/* The optional parts of the header, which a file has after its data and a pipe among its records.
 */

#include "import/perf/header.h"
#include "native/search.h"

#define OLDEST_ATTRIBUTE_SIZE 64
#define EVENT_UPDATE_NAME 2

static IsoText
take_text (IsoBytes *bytes)
{
  IsoBytes padded = iso_bytes_take (bytes, iso_bytes_u32 (bytes), 1);

  return iso_bytes_text (&padded);
}

static char *
copy_text (IsoText text)
{
  return g_strndup (text.start, iso_text_length (text));
}

static void
read_string (char **string, IsoBytes bytes)
{
  IsoText text = take_text (&bytes);

  g_free (*string);
  *string = iso_text_is_empty (text) ? NULL : copy_text (text);
}

static void
read_arguments (IsoPerfHeader *header, IsoBytes bytes)
{
  GPtrArray *arguments = g_ptr_array_new ();

  for (guint32 n = iso_bytes_u32 (&bytes); n > 0 && iso_bytes_left (&bytes) > 0; n--)
    g_ptr_array_add (arguments, copy_text (take_text (&bytes)));
  g_ptr_array_add (arguments, NULL);
  g_strfreev (header->perf_arguments);
  header->perf_arguments = (GStrv) g_ptr_array_free (arguments, FALSE);
}

static void
read_event_names (IsoPerfHeader *header, IsoBytes bytes)
{
  guint32 n_events = iso_bytes_u32 (&bytes), attribute_size = iso_bytes_u32 (&bytes);

  for (guint32 i = 0; i < n_events && !bytes.overrun; i++) {
    iso_bytes_skip (&bytes, attribute_size);

    guint32 n_ids = iso_bytes_u32 (&bytes);
    IsoText name = take_text (&bytes);
    IsoBytes ids = iso_bytes_take (&bytes, n_ids, 8);

    iso_perf_events_add_name (&header->events, iso_bytes_u64 (&ids), i, name);
  }
}

static void
read_capabilities (IsoPerfHeader *header, IsoBytes bytes)
{
  for (guint32 n = iso_bytes_u32 (&bytes); n > 0 && !bytes.overrun; n--) {
    IsoText name = take_text (&bytes), value = take_text (&bytes);
    guint64 number;

    if (iso_text_equals (name, "branches") && iso_text_take_decimal (&value, &number) && number > 0)
      header->max_branches = MIN (number, G_MAXUINT16);
  }
}

static void
read_build_id (IsoPerfHeader *header, IsoPerfRecord record)
{
  iso_bytes_skip (&record.body, 4);

  IsoBytes id = iso_bytes_take (&record.body, 1, PERF_BUILD_ID_SIZE + 4);
  IsoText path = iso_bytes_text (&record.body);

  if (id.overrun || (record.misc & PERF_MODE_MASK) >= PERF_MODE_GUEST_KERNEL)
    return;

  gsize size =
      record.misc & PERF_MISC_BUILD_ID_SIZE ? id.at[PERF_BUILD_ID_SIZE] : PERF_BUILD_ID_SIZE;

  g_hash_table_insert (header->build_ids, copy_text (path),
                       iso_build_id_to_hex (id.at, MIN (size, PERF_BUILD_ID_SIZE)));
}

bool
iso_perf_feature_is_used (guint64 feature)
{
  return (feature >= PERF_FEATURE_BUILD_ID && feature <= PERF_FEATURE_EVENT_DESC) ||
         feature == PERF_FEATURE_CPU_PMU_CAPS;
}

void
iso_perf_header_read_feature (IsoPerfHeader *header, guint64 feature, IsoBytes bytes)
{
  IsoPerfRecord record;

  switch (feature) {
  case PERF_FEATURE_BUILD_ID:
    while (iso_perf_take_record (&bytes, &record))
      read_build_id (header, record);
    break;
  case PERF_FEATURE_HOSTNAME:
    read_string (&header->host, bytes);
    break;
  case PERF_FEATURE_OSRELEASE:
    read_string (&header->kernel_release, bytes);
    break;
  case PERF_FEATURE_VERSION:
    read_string (&header->perf_version, bytes);
    break;
  case PERF_FEATURE_ARCH:
    read_string (&header->architecture, bytes);
    break;
  case PERF_FEATURE_CPUDESC:
    read_string (&header->processor, bytes);
    break;
  case PERF_FEATURE_CMDLINE:
    read_arguments (header, bytes);
    break;
  case PERF_FEATURE_EVENT_DESC:
    read_event_names (header, bytes);
    break;
  case PERF_FEATURE_CPU_PMU_CAPS:
    read_capabilities (header, bytes);
    break;
  default:
    break;
  }
}

/* The attribute states its own size, and the event's ids fill the rest. */
static bool
read_attribute (IsoPerfHeader *header, IsoBytes body, GError **error)
{
  IsoBytes start = body;

  iso_bytes_skip (&start, 4);

  guint32 size = iso_bytes_u32 (&start);
  IsoBytes attribute = iso_bytes_take (&body, size > 0 ? size : OLDEST_ATTRIBUTE_SIZE, 1);

  return attribute.overrun || iso_perf_events_add (&header->events, attribute, body, error);
}

bool
iso_perf_header_read_record (IsoPerfHeader *header, IsoPerfRecord record, GError **error)
{
  if (record.type == PERF_RECORD_ATTR)
    return read_attribute (header, record.body, error);
  if (record.type == PERF_RECORD_BUILD_ID) {
    read_build_id (header, record);
    return true;
  }

  guint64 subject = iso_bytes_u64 (&record.body);

  if (record.type == PERF_RECORD_FEATURE) {
    iso_perf_header_read_feature (header, subject, record.body);
  } else if (record.type == PERF_RECORD_EVENT_TYPE) {
    iso_perf_events_name_config (&header->events, subject, iso_bytes_text (&record.body));
  } else if (record.type == PERF_RECORD_EVENT_UPDATE && subject == EVENT_UPDATE_NAME) {
    guint64 id = iso_bytes_u64 (&record.body);

    iso_perf_events_add_name (&header->events, id, G_MAXSIZE, iso_bytes_text (&record.body));
  }
  return true;
}
