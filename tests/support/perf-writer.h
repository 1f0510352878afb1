#pragma once

#include "import/perf/abi.h"
#include "model/profile.h"

/* Writes perf.data files, for the kinds that no machine at hand can record. */

typedef struct {
  const char *name;
  guint32 type;
  guint64 config;
  guint64 period;
  guint64 sample_type;
  guint64 read_format;
  guint64 flags; /* bit n is the attribute's nth bit-field */
  guint64 branch_sample_type;
  guint64 user_registers;
  guint32 clock;
} WrittenEvent;

enum {
  WRITTEN_INHERIT = 1 << 1,
  WRITTEN_FREQUENCY = 1 << 10,
  WRITTEN_TRAILERS = 1 << 18,
  WRITTEN_CLOCK = 1 << 25,
};

/* The layout of put_sample (), and of the trailers that the other `put` functions add. */
#define USUAL_FIELDS                                                                               \
  (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |                  \
   PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN)
#define USUAL_EVENT(...)                                                                           \
  ((WrittenEvent){ .sample_type = USUAL_FIELDS, .flags = WRITTEN_TRAILERS, __VA_ARGS__ })

typedef struct {
  bool big_endian;
  bool pipe;
  bool killed;         /* leaves out what perf writes when it ends */
  guint32 compression; /* the type of record to pack the others into, or 0 */
  ISO_VECTOR (WrittenEvent) events;
  GByteArray *data;
  GByteArray *build_ids;
  gsize record_start;
  guint32 record_type;

  /* Whose the next records are. Event n has id n + 1. Each record advances the time by 10. */
  guint64 id;
  guint32 pid;
  guint32 tid;
  guint64 time;
} PerfWriter;

/* It has one event, and is at time 100 in thread 1 of process 1. */
PerfWriter perf_writer_new (WrittenEvent event);
void perf_writer_clear (PerfWriter *writer);
GBytes *perf_writer_finish (const PerfWriter *writer);

/* The first fails the test if the file is refused. The second writes it as "perf.data". */
IsoProfile *perf_writer_load (const PerfWriter *writer);
void perf_writer_save (const PerfWriter *writer);

void begin_record (PerfWriter *writer, guint32 type, guint16 misc);
void put_number (PerfWriter *writer, guint64 number, gsize size);
void put_word_list (PerfWriter *writer, const guint64 *words, gsize n);
void put_text (PerfWriter *writer, const char *text);

/* Adds the trailer, if the record has one. */
void end_record (PerfWriter *writer);

#define WORDS(...) (const guint64[]){ __VA_ARGS__ }, sizeof ((const guint64[]){ __VA_ARGS__ }) / 8
#define put_words(writer, ...) put_word_list (writer, WORDS (__VA_ARGS__))

void put_mapping (PerfWriter *writer, PerfMode mode, guint64 start, guint64 size, guint64 offset,
                  const char *path);
void put_name (PerfWriter *writer, const char *name, bool exec);
void put_build_id (PerfWriter *writer, const char *path, const char *hex);

/* The writer goes on as the new thread. */
void put_fork (PerfWriter *writer, guint32 pid, guint32 tid);

/* The fields up to the period. The caller adds the others and ends the record. */
void begin_sample (PerfWriter *writer, PerfMode mode, guint64 ip, guint64 period);

/* A sample with a chain that starts with a marker, which gives the mode, and the sample's address.
 */
void put_chain (PerfWriter *writer, guint64 period, const guint64 *chain, gsize n);
#define put_sample(writer, period, ...)                                                            \
  put_chain (writer, period, WORDS (PERF_CONTEXT_USER, __VA_ARGS__))

/* A line "tid metric weight root;…;leaf" for each sample, by thread and then by time. */
char *list_samples (const IsoProfile *profile);

#define assert_samples(profile, expected)                                                          \
  do {                                                                                             \
    g_autofree char *listed = list_samples (profile);                                              \
    g_assert_cmpstr (listed, ==, expected);                                                        \
  } while (0)

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PerfWriter, perf_writer_clear)
