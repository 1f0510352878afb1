#include "support/timed-profiles.h"

#include "model/builder.h"

#define MILLISECOND 1000000

typedef struct {
  IsoBuilder *builder;
  ISO_VECTOR (IsoSpanRef) spans;
} Writer;

static IsoStackId
read_stack (IsoBuilder *builder, const char *text, const char *usual_module)
{
  g_auto (GStrv) frames = g_strsplit (text, ";", -1);
  IsoStackId stack = 0;

  for (char **frame = frames; *frame != NULL; frame++) {
    g_auto (GStrv) parts = g_strsplit (*frame, "!", 2);
    const char *path = parts[1] != NULL ? parts[0] : usual_module;
    IsoModuleId module =
        iso_builder_module (builder, iso_builder_string (builder, path), 0, ISO_MODULE_PLAIN);
    IsoFunctionId function = iso_builder_function (
        builder, iso_builder_string (builder, g_strdelimit (parts[parts[1] != NULL], "~", ' ')),
        module, 0);

    stack = iso_builder_stack (builder, stack,
                               iso_builder_frame (builder, (IsoFrame){ .function = function }));
  }
  return stack;
}

static gint64
number (const char *word)
{
  return g_ascii_strtoll (word, NULL, 10);
}

static IsoMetricId
metric (IsoBuilder *builder, const char *name, IsoEvidence evidence)
{
  return iso_builder_metric (builder, iso_builder_string (builder, name), ISO_UNIT_NANOSECONDS,
                             evidence);
}

static void
add_span (Writer *writer, IsoThreadId thread, char **words)
{
  IsoProfile *profile = writer->builder->profile;
  IsoTime start = number (words[2]) * MILLISECOND;
  IsoSpanRef span = { 0 };

  while (span.lane < profile->lanes.len && profile->lanes.data[span.lane]->thread != thread)
    span.lane++;
  if (span.lane == profile->lanes.len)
    iso_builder_add_lane (writer->builder, thread,
                          metric (writer->builder, "time", ISO_EVIDENCE_SPANS), 0);

  IsoLane *lane = profile->lanes.data[span.lane];

  while (span.depth < lane->rows.len && iso_vector_last (&lane->rows.data[span.depth].end) > start)
    span.depth++;
  iso_vector_push (&profile->details, (IsoSpanDetail){ 0 });
  span.index =
      iso_lane_add (lane, span.depth, start, number (words[3]) * MILLISECOND,
                    read_stack (writer->builder, words[4], "marks"), profile->details.len - 1);
  if (words[5] != NULL)
    iso_vector_push (&profile->links,
                     (IsoLink){ writer->spans.data[number (words[5])], span, ISO_LINK_STARTS });
  iso_vector_push (&writer->spans, span);
}

static void
add_starved (IsoBuilder *builder, IsoThreadId thread, char **words)
{
  IsoMetricId id = metric (builder, "starved", ISO_EVIDENCE_SAMPLES);

  builder->profile->metrics.data[id].event = ISO_EVENT_STARVED;
  builder->profile->metrics.data[id].flags = ISO_METRIC_WAITING;
  iso_track_add_timed (iso_builder_track (builder, thread, id), number (words[2]) * MILLISECOND, 0,
                       (number (words[3]) - number (words[2])) * MILLISECOND);
}

static void
add_line (Writer *writer, char **words)
{
  IsoBuilder *builder = writer->builder;

  if (g_str_equal (words[0], "call")) {
    builder->profile->details.data[number (words[1]) + 1].call_stack =
        read_stack (builder, words[2], "app");
    return;
  }

  IsoThreadId thread = iso_builder_thread (builder, (IsoThread){ 1, number (words[1]) });

  if (g_str_equal (words[0], "sample"))
    iso_track_add_timed (iso_builder_track (builder, thread, 0), number (words[2]) * MILLISECOND,
                         read_stack (builder, words[3], "app"), MILLISECOND);
  else if (g_str_equal (words[0], "starved"))
    add_starved (builder, thread, words);
  else
    add_span (writer, thread, words);
}

IsoProfile *
timed_profile (const char *text)
{
  g_autoptr (IsoBuilder) builder = iso_builder_new ();
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  g_autoptr (GError) error = NULL;
  Writer writer = { builder };

  builder->keeps_times = true;
  metric (builder, "cpu", ISO_EVIDENCE_SAMPLES);
  for (char **line = lines; *line != NULL && **line != '\0'; line++) {
    g_auto (GStrv) words = g_strsplit (*line, " ", -1);

    add_line (&writer, words);
  }
  iso_vector_free (&writer.spans);

  IsoProfile *profile = iso_builder_finish (builder, &error);

  g_assert_no_error (error);
  return profile;
}
