#include "support/perf-writer.h"

#include "support/profiles.h"

#include <zstd.h>

#define MAGIC 0x32454c4946524550
#define FILE_HEADER_SIZE 104

/* Larger than any that perf has written yet. */
#define ATTRIBUTE_SIZE 160

/* Small and odd, so that records straddle the pieces. */
#define PIECE_SIZE 37

PerfWriter
perf_writer_new (WrittenEvent event)
{
  PerfWriter writer = { .data = g_byte_array_new (),
                        .build_ids = g_byte_array_new (),
                        .id = 1,
                        .pid = 1,
                        .tid = 1,
                        .time = 100 };

  iso_vector_push (&writer.events, event);
  return writer;
}

void
perf_writer_clear (PerfWriter *writer)
{
  iso_vector_free (&writer->events);
  g_byte_array_unref (writer->data);
  g_byte_array_unref (writer->build_ids);
}

static void
set_number (PerfWriter *writer, gsize offset, guint64 number, gsize size)
{
  for (gsize i = 0; i < size; i++)
    writer->data->data[offset + (writer->big_endian ? size - 1 - i : i)] = number >> 8 * i;
}

void
put_number (PerfWriter *writer, guint64 number, gsize size)
{
  g_byte_array_set_size (writer->data, writer->data->len + size);
  set_number (writer, writer->data->len - size, number, size);
}

void
put_word_list (PerfWriter *writer, const guint64 *words, gsize n)
{
  for (gsize i = 0; i < n; i++)
    put_number (writer, words[i], 8);
}

static void
pad (PerfWriter *writer, gsize n)
{
  for (; n > 0; n--)
    put_number (writer, 0, 1);
}

static gsize
padded_length (const char *text)
{
  return strlen (text) / 8 * 8 + 8;
}

void
put_text (PerfWriter *writer, const char *text)
{
  g_byte_array_append (writer->data, (const guint8 *) text, strlen (text));
  pad (writer, padded_length (text) - strlen (text));
}

void
begin_record (PerfWriter *writer, guint32 type, guint16 misc)
{
  writer->record_start = writer->data->len;
  writer->record_type = type;
  put_number (writer, type, 4);
  put_number (writer, misc, 2);
  put_number (writer, 0, 2);
}

static void
put_thread (PerfWriter *writer)
{
  put_number (writer, writer->pid, 4);
  put_number (writer, writer->tid, 4);
}

void
end_record (PerfWriter *writer)
{
  if (writer->record_type != PERF_RECORD_SAMPLE &&
      writer->record_type < PERF_RECORD_FIRST_OF_TOOL &&
      (writer->events.data[0].flags & WRITTEN_TRAILERS)) {
    put_thread (writer);
    put_words (writer, writer->time, writer->id);
  }
  set_number (writer, writer->record_start + 6, writer->data->len - writer->record_start, 2);
  writer->time += 10;
}

void
put_mapping (PerfWriter *writer, PerfMode mode, guint64 start, guint64 size, guint64 offset,
             const char *path)
{
  begin_record (writer, PERF_RECORD_MMAP, mode);
  put_thread (writer);
  put_words (writer, start, size, offset);
  put_text (writer, path);
  end_record (writer);
}

void
put_name (PerfWriter *writer, const char *name, bool exec)
{
  begin_record (writer, PERF_RECORD_COMM, exec ? PERF_MISC_COMM_EXEC : 0);
  put_thread (writer);
  put_text (writer, name);
  end_record (writer);
}

void
put_fork (PerfWriter *writer, guint32 pid, guint32 tid)
{
  begin_record (writer, PERF_RECORD_FORK, 0);
  put_number (writer, pid, 4);
  put_number (writer, writer->pid, 4);
  put_number (writer, tid, 4);
  put_number (writer, writer->tid, 4);
  put_words (writer, writer->time);
  end_record (writer);
  writer->pid = pid;
  writer->tid = tid;
}

void
put_build_id (PerfWriter *writer, const char *path, const char *hex)
{
  PerfWriter table = *writer;

  table.data = writer->build_ids;
  begin_record (&table, PERF_RECORD_BUILD_ID, PERF_MODE_USER);
  put_number (&table, PERF_NO_ID, 4);
  for (const char *digit = hex; *digit != '\0'; digit += 2)
    put_number (&table, g_ascii_xdigit_value (digit[0]) * 16 + g_ascii_xdigit_value (digit[1]), 1);
  pad (&table, 24 - strlen (hex) / 2);
  put_text (&table, path);
  end_record (&table);
}

void
begin_sample (PerfWriter *writer, PerfMode mode, guint64 ip, guint64 period)
{
  begin_record (writer, PERF_RECORD_SAMPLE, mode);
  put_words (writer, writer->id, ip);
  put_thread (writer);
  put_words (writer, writer->time, period);
}

void
put_chain (PerfWriter *writer, guint64 period, const guint64 *chain, gsize n)
{
  begin_sample (writer,
                chain[0] == (guint64) PERF_CONTEXT_KERNEL ? PERF_MODE_KERNEL : PERF_MODE_USER,
                chain[1], period);
  put_words (writer, n);
  put_word_list (writer, chain, n);
  end_record (writer);
}

static void
put_attribute (PerfWriter *file, const WrittenEvent *event)
{
  guint64 flags = 0;

  for (int bit = 0; bit < 64; bit++)
    flags |= (event->flags >> bit & 1) << (file->big_endian ? 63 - bit : bit);
  put_number (file, event->type, 4);
  put_number (file, ATTRIBUTE_SIZE, 4);
  put_words (file, event->config, event->period, event->sample_type, event->read_format, flags, 0,
             0, 0, event->branch_sample_type, event->user_registers);
  put_number (file, 0, 4);
  put_number (file, event->clock, 4);
  pad (file, ATTRIBUTE_SIZE - 96);
}

static void
put_event_names (PerfWriter *file)
{
  put_number (file, file->events.len, 4);
  put_number (file, ATTRIBUTE_SIZE, 4);
  for (gsize i = 0; i < file->events.len; i++) {
    const char *name = file->events.data[i].name != NULL ? file->events.data[i].name : "";

    put_attribute (file, &file->events.data[i]);
    put_number (file, 1, 4);
    put_number (file, padded_length (name), 4);
    put_text (file, name);
    put_words (file, i + 1);
  }
}

static void
put_data (PerfWriter *file, const GByteArray *data)
{
  if (file->compression == 0) {
    g_byte_array_append (file->data, data->data, data->len);
    return;
  }

  g_autofree guint8 *packed = g_malloc (ZSTD_compressBound (data->len));
  gsize size = ZSTD_compress (packed, ZSTD_compressBound (data->len), data->data, data->len, 1);

  for (gsize at = 0; at < size; at += PIECE_SIZE) {
    gsize length = MIN (PIECE_SIZE, size - at);

    begin_record (file, file->compression, 0);
    if (file->compression == PERF_RECORD_COMPRESSED2)
      put_words (file, length);
    g_byte_array_append (file->data, packed + at, length);
    if (file->compression == PERF_RECORD_COMPRESSED2)
      pad (file, -length % 8);
    end_record (file);
  }
}

static void
put_pipe (PerfWriter *file, const GByteArray *data)
{
  put_words (file, MAGIC, 16);
  begin_record (file, PERF_RECORD_FEATURE, 0);
  put_words (file, PERF_FEATURE_EVENT_DESC);
  put_event_names (file);
  end_record (file);
  for (gsize i = 0; i < file->events.len; i++) {
    begin_record (file, PERF_RECORD_ATTR, 0);
    put_attribute (file, &file->events.data[i]);
    put_words (file, i + 1);
    end_record (file);
  }
  put_data (file, data);
  g_byte_array_append (file->data, file->build_ids->data, file->build_ids->len);
}

static void
put_file (PerfWriter *file, const GByteArray *data)
{
  guint64 n = file->events.len, stride = ATTRIBUTE_SIZE + 16;
  guint64 attributes = FILE_HEADER_SIZE + n * 8, start = attributes + n * stride;

  put_words (file, MAGIC, FILE_HEADER_SIZE, stride, attributes, n * stride, start, 0, 0, 0,
             1 << PERF_FEATURE_BUILD_ID | 1 << PERF_FEATURE_EVENT_DESC, 0, 0, 0);
  for (gsize i = 0; i < n; i++)
    put_words (file, i + 1);
  for (gsize i = 0; i < n; i++) {
    put_attribute (file, &file->events.data[i]);
    put_words (file, FILE_HEADER_SIZE + i * 8, 8);
  }
  put_data (file, data);
  if (file->killed)
    return;

  gsize table = file->data->len, names = table + 32 + file->build_ids->len;

  set_number (file, 48, table - start, 8);
  put_words (file, table + 32, file->build_ids->len, names, 0);
  g_byte_array_append (file->data, file->build_ids->data, file->build_ids->len);
  put_event_names (file);
  set_number (file, table + 24, file->data->len - names, 8);
}

GBytes *
perf_writer_finish (const PerfWriter *writer)
{
  PerfWriter file = *writer;

  file.data = g_byte_array_new ();
  (writer->pipe ? put_pipe : put_file) (&file, writer->data);
  return g_byte_array_free_to_bytes (file.data);
}

IsoProfile *
perf_writer_load (const PerfWriter *writer)
{
  perf_writer_save (writer);
  return profile_from_file ("perf.data");
}

void
perf_writer_save (const PerfWriter *writer)
{
  g_autoptr (GBytes) bytes = perf_writer_finish (writer);

  g_assert_true (g_file_set_contents_full ("perf.data", g_bytes_get_data (bytes, NULL),
                                           (gssize) g_bytes_get_size (bytes),
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

char *
list_samples (const IsoProfile *profile)
{
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < profile->tracks.len; i++) {
    const IsoTrack *track = profile->tracks.data[i];

    for (gsize j = 0; j < track->stack.len; j++) {
      g_autofree char *stack = stack_text (profile, track->stack.data[j]);

      g_string_append_printf (text, "%" G_GINT64_FORMAT " %s %" G_GINT64_FORMAT " %s\n",
                              profile->threads.data[track->thread].tid,
                              iso_metric_name (profile, track->metric), track->weight.data[j],
                              stack);
    }
  }
  return g_string_free (text, FALSE);
}
