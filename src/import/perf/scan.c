#include "import/perf/scan.h"

#include "base/limits.h"
#include "import/perf/mappings.h"
#include "import/perf/processes.h"
#include "import/perf/sample.h"
#include "model/quantity.h"

#include <glib/gi18n.h>

#define CHUNK_BYTES ((guint64) 1 << 20)

static void
add_switch (IsoPerfRecording *recording, IsoPerfOrigin origin, IsoPerfSwitchKind kind)
{
  /* Thread 0 is the idle one. */
  if (origin.tid != 0 && origin.tid != PERF_NO_ID &&
      (origin.time > 0 || kind == ISO_PERF_SWITCH_FOUND) && origin.time <= ISO_MAX_COST)
    iso_vector_push (&recording->switches,
                     (IsoPerfSwitch){ (IsoTime) origin.time, origin.pid, origin.tid, kind });
}

static void
read_name (IsoPerfRecording *recording, IsoPerfRecord record, IsoPerfChange change)
{
  change.kind = record.misc & PERF_MISC_COMM_EXEC ? ISO_PERF_CHANGE_EXEC : ISO_PERF_CHANGE_RENAME;
  change.pid = iso_bytes_u32 (&record.body);
  change.tid = iso_bytes_u32 (&record.body);
  change.subject = iso_builder_text (recording->builder, iso_bytes_text (&record.body));
  if (record.body.overrun)
    return;
  iso_perf_ask_process (recording, &change);
  iso_vector_push (&recording->history.changes, change);

  /* perf names the threads that it finds, and the one that it starts to run a command. */
  if (change.moment == 0 && iso_perf_is_timed (recording) &&
      !g_str_equal (iso_profile_string (recording->builder->profile, change.subject), "perf-exec"))
    add_switch (recording, (IsoPerfOrigin){ NULL, change.pid, change.tid }, ISO_PERF_SWITCH_FOUND);
}

static void
read_task (IsoPerfRecording *recording, IsoPerfRecord record, IsoPerfChange change)
{
  bool synthesised = (record.misc & PERF_MISC_FORK_SYNTHESISED) ||
                     (change.moment == 0 && iso_perf_is_timed (recording));

  change.kind = synthesised ? ISO_PERF_CHANGE_FOUND : ISO_PERF_CHANGE_FORK;
  change.pid = iso_bytes_u32 (&record.body);
  change.parent_pid = iso_bytes_u32 (&record.body);
  change.tid = iso_bytes_u32 (&record.body);
  change.parent_tid = iso_bytes_u32 (&record.body);
  if (record.body.overrun)
    return;
  if (record.type == PERF_RECORD_EXIT)
    change.kind = ISO_PERF_CHANGE_EXIT;
  else
    iso_perf_ask_process (recording, &change);
  iso_vector_push (&recording->history.changes, change);
  if (!synthesised || record.type == PERF_RECORD_EXIT)
    add_switch (recording, (IsoPerfOrigin){ NULL, change.pid, change.tid, change.moment },
                record.type == PERF_RECORD_EXIT ? ISO_PERF_SWITCH_EXIT : ISO_PERF_SWITCH_BIRTH);
}

static void
add_saturating (guint64 *sum, guint64 more)
{
  *sum = MIN (*sum + MIN (more, ISO_MAX_COST), ISO_MAX_COST);
}

static void
read_kernel_record (IsoPerfScan *scan, IsoPerfRecord record)
{
  IsoPerfRecording *recording = scan->recording;
  IsoPerfTally *tally = &recording->tally;
  IsoPerfOrigin origin = iso_perf_take_trailer (&recording->header.events, &record.body);
  IsoPerfChange change = { iso_perf_is_timed (recording) ? origin.time : scan->n_with_stacks };

  switch (record.type) {
  case PERF_RECORD_MMAP:
  case PERF_RECORD_MMAP2:
    if (!recording->starts_at_exec || change.moment != 0 ||
        (record.misc & PERF_MODE_MASK) != PERF_MODE_USER)
      iso_perf_read_mapping (recording, record, change.moment);
    break;
  case PERF_RECORD_KSYMBOL:
    iso_perf_read_kernel_symbol (recording, record, change.moment);
    break;
  case PERF_RECORD_COMM:
    read_name (recording, record, change);
    break;
  case PERF_RECORD_FORK:
  case PERF_RECORD_EXIT:
    read_task (recording, record, change);
    break;
  case PERF_RECORD_SWITCH:
  case PERF_RECORD_SWITCH_CPU_WIDE:
    tally->switches++;
    if (origin.time <= ISO_MAX_COST)
      scan->last_switch = MAX (scan->last_switch, (IsoTime) origin.time);
    add_switch (recording, origin,
                !(record.misc & PERF_MISC_SWITCH_OUT)      ? ISO_PERF_SWITCH_IN
                : record.misc & PERF_MISC_SWITCH_PREEMPTED ? ISO_PERF_SWITCH_PREEMPTED
                                                           : ISO_PERF_SWITCH_OUT);
    break;
  case PERF_RECORD_LOST:
    iso_bytes_skip (&record.body, 8);
    add_saturating (&tally->lost_records, iso_bytes_u64 (&record.body));
    break;
  case PERF_RECORD_LOST_SAMPLES:
    if (!(record.misc & PERF_MISC_LOST_TO_FILTER))
      add_saturating (&tally->lost_samples, iso_bytes_u64 (&record.body));
    break;
  case PERF_RECORD_THROTTLE:
    tally->throttlings++;
    break;
  default:
    break;
  }
}

/* A stream can't be read a second time. */
static void
hold_record (IsoPerfScan *scan, IsoPerfChunk *chunk, IsoPerfRecord record)
{
  const IsoPerfEvents *events = &scan->recording->header.events;
  gsize size = PERF_RECORD_HEADER_SIZE + iso_bytes_left (&record.body);
  IsoPerfSample sample = { 0 };

  iso_vector_reserve (&chunk->held, chunk->held.len + size);
  memcpy (chunk->held.data + chunk->held.len, record.body.end - size, size);
  chunk->held.len += size;
  scan->n_held += size;
  if (!iso_perf_is_timed (scan->recording))
    sample.origin.time = scan->n_with_stacks;
  else if (record.type != PERF_RECORD_SAMPLE)
    sample.origin = iso_perf_take_trailer (events, &record.body);
  else
    iso_perf_read_sample (events, &record, &sample);
  chunk->last_moment = MAX (chunk->last_moment, sample.origin.time);
}

static void
meet_kernel (IsoPerfScan *scan)
{
  if (!scan->met_kernel)
    iso_perf_expect_kernel (scan->recording);
  scan->met_kernel = true;
}

/* Adds the samples of a file that directly follow the one at `offset` to its chunk. */
static void
count_next_samples (IsoPerfScan *scan, guint64 offset)
{
  const IsoPerfStretches *found = &scan->stretches;
  IsoPerfStretch stretch;

  while (scan->n_stretches_passed < found->len &&
         found->data[scan->n_stretches_passed].start < offset)
    scan->n_stretches_passed++;

  const IsoPerfStretch *next =
      scan->n_stretches_passed < found->len ? &found->data[scan->n_stretches_passed] : NULL;

  if (next != NULL && next->start == offset) {
    stretch = *next;
    stretch.n_samples--;
    iso_perf_records_jump (&scan->records, stretch.end);
  } else {
    stretch = iso_perf_records_skip_samples (
        &scan->records, MIN (scan->chunk_end, next != NULL ? next->start : G_MAXUINT64));
  }
  iso_vector_last (&scan->recording->chunks).n_records += stretch.n_samples;
  scan->n_with_stacks += stretch.n_samples;
  scan->recording->tally.samples += stretch.n_samples;
  if (stretch.meets_kernel)
    meet_kernel (scan);
}

static bool
begin_chunk (IsoPerfScan *scan, guint64 offset, GError **error)
{
  IsoPerfRecording *recording = scan->recording;
  IsoJob *job = recording->import->job;
  guint64 previous = scan->chunk_end > 0 ? iso_vector_last (&recording->chunks).offset : 0;
  bool follows_plain = scan->chunk_end > 0 && scan->chunk_is_plain && scan->records.stream == NULL;

  scan->chunk_end = offset + scan->records.n_unpacked + CHUNK_BYTES;
  scan->chunk_is_plain = scan->records.skims;
  iso_vector_push (&recording->chunks,
                   (IsoPerfChunk){ scan->part, 0, offset, scan->n_with_stacks });
  if (!iso_job_advance (job, scan->found_stretches ? 0 : offset - previous, error))
    return false;
  if (scan->found_stretches || !follows_plain)
    return true;
  scan->found_stretches = true;
  return iso_perf_stretches_find (&scan->stretches, scan->records.part, offset, job, error);
}

/* `offset` is where the reader was before the record. */
static bool
count_stack (IsoPerfScan *scan, IsoPerfRecord record, guint64 offset, GError **error)
{
  IsoPerfRecording *recording = scan->recording;
  if (G_UNLIKELY (offset + scan->records.n_unpacked >= scan->chunk_end) &&
      !begin_chunk (scan, offset, error))
    return false;
  if (recording->streamed)
    hold_record (scan, &iso_vector_last (&recording->chunks), record);
  iso_vector_last (&recording->chunks).n_records++;
  scan->n_with_stacks++;
  if (scan->records.skims && scan->records.stream == NULL)
    count_next_samples (scan, offset);
  return true;
}

static void
end_round (IsoPerfScan *scan)
{
  scan->n_settled = scan->n_in_rounds;
  scan->n_in_rounds = scan->recording->chunks.len;
  scan->last_settled_switch = scan->last_switch_in_rounds;
  scan->last_switch_in_rounds = scan->last_switch;
  scan->chunk_end = 0;
}

static bool
read_other_record (IsoPerfScan *scan, IsoPerfRecord record, GError **error)
{
  IsoPerfRecording *recording = scan->recording;

  if (record.type <= PERF_RECORD_LAST_OF_KERNEL) {
    read_kernel_record (scan, record);
    scan->chunk_is_plain = false;
  } else if (record.type < PERF_RECORD_FIRST_OF_TOOL || record.type > PERF_RECORD_LAST_OF_TOOL) {
    recording->tally.unknown_records++;
  } else if (record.type == PERF_RECORD_FINISHED_ROUND && recording->streamed) {
    end_round (scan);
  } else if (record.type == PERF_RECORD_AUXTRACE) {
    add_saturating (&recording->tally.hardware_trace_bytes, iso_bytes_u64 (&record.body));
  } else if (!iso_perf_header_read_record (&recording->header, record, error)) {
    g_prefix_error (error, "%s: ", scan->records.part->source->name);
    return false;
  }
  return iso_job_advance (recording->import->job, 0, error);
}

void
iso_perf_scan_report_damage (const IsoPerfScan *scan, guint64 n_samples)
{
  IsoPerfRecording *recording = scan->recording;
  const IsoPerfRecords *records = &scan->records;
  const IsoPerfHeader *header = &recording->header;
  g_autofree char *file = g_path_get_basename (records->part->source->name);
  g_autofree char *prefix = header->parts.len > 1 ? g_strconcat (file, ": ", NULL) : g_strdup ("");
  g_autofree char *cut = NULL, *damage = NULL;

  if (records->cut_off || (scan->part == 0 && header->lacks_data)) {
    cut = g_strdup_printf (
        ngettext ("the recording was cut off at byte %s; showing the %s sample before it",
                  "the recording was cut off at byte %s; showing the %s samples before it",
                  n_samples),
        iso_format_count ((gint64) records->offset).text,
        iso_format_count ((gint64) n_samples).text);
    iso_builder_add_problem (recording->builder, -1, NULL, "%s%s", prefix, cut);
    recording->tally.cut_off = true;
  }
  if (records->n_damaged_bytes > 0) {
    damage =
        g_strdup_printf (_ ("the recording is damaged at byte %s; %s of it could not be read"),
                         iso_format_count ((gint64) records->first_damage).text,
                         iso_format_value (ISO_UNIT_BYTES, (double) records->n_damaged_bytes).text);
    iso_builder_add_problem (recording->builder, -1, _ ("copy the file again, or record again"),
                             "%s%s", prefix, damage);
  }
}

bool
iso_perf_scan_more (IsoPerfScan *scan, GError **error)
{
  IsoPerfRecord record;

  for (guint64 offset = scan->records.offset;
       scan->n_held < ISO_PERF_MAX_HELD_BYTES && iso_perf_records_next (&scan->records, &record);
       offset = scan->records.offset) {
    bool is_sample = record.type == PERF_RECORD_SAMPLE;

    scan->recording->tally.samples += is_sample;
    if (is_sample && (record.misc & PERF_MODE_MASK) == PERF_MODE_KERNEL)
      meet_kernel (scan);
    if (!(iso_perf_record_has_stack (&record) ? count_stack (scan, record, offset, error)
                                              : read_other_record (scan, record, error)))
      return false;
  }
  return iso_perf_records_check (&scan->records, error);
}

static bool
scan_part (IsoPerfScan *scan, IsoPerfPart *part, GError **error)
{
  guint64 n_earlier = scan->recording->tally.samples;

  iso_perf_records_open (&scan->records, part, part->start);
  scan->records.skims = true;
  scan->chunk_end = scan->stretches.len = scan->n_stretches_passed = 0;
  scan->found_stretches = false;
  if (!iso_perf_scan_more (scan, error))
    return false;
  part->compressed = scan->records.stream != NULL;
  iso_perf_scan_report_damage (scan, scan->recording->tally.samples - n_earlier);
  return true;
}

bool
iso_perf_scan (IsoPerfRecording *recording, GError **error)
{
  IsoPerfScan scan = { recording };
  guint64 size = 0;
  bool scanned = true;

  for (gsize i = 0; i < recording->header.parts.len; i++)
    size += recording->header.parts.data[i].end;
  iso_job_begin (recording->import->job, _ ("Reading"), size);
  for (; scanned && scan.part < recording->header.parts.len; scan.part++)
    scanned = scan_part (&scan, &recording->header.parts.data[scan.part], error);
  iso_perf_records_clear (&scan.records);
  iso_vector_free (&scan.stretches);
  return scanned;
}
