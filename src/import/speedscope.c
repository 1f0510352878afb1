/* speedscope's own JSON: one list of frames, and profiles that are sampled or evented. */

#include "base/limits.h"
#include "import/json/document.h"
#include "import/json/scanner.h"
#include "import/node-tree.h"
#include "import/scan.h"
#include "import/slices/nesting.h"
#include "import/units.h"
#include "model/quantity.h"

#include <glib/gi18n.h>
#include <math.h>

#define FRACTION_DECIMALS 6

typedef struct {
  IsoBuilder *builder;
  IsoIds frames;
  IsoNesting nesting;
  int count_decimals; /* kept of the values that aren't times */
  gsize n_undefined;  /* samples or events that name no frame of the list */
  gsize n_unusable;
} Reader;

/* One of the file's profiles. */
typedef struct {
  IsoJsonValue *json;
  IsoThreadId thread;
  IsoUnit unit;
  int decimals; /* that turn its numbers into costs */
} Part;

static void
read_frames (Reader *reader, IsoJsonValue *frames)
{
  IsoBuilder *builder = reader->builder;

  for (gsize i = 0; i < iso_json_length (frames); i++) {
    IsoJsonValue *json = iso_json_item (frames, i);
    IsoStringId name = iso_builder_string (builder, iso_json_get_string (json, "name"));
    IsoFileId file = iso_builder_file (
        builder, iso_builder_string (builder, iso_json_get_string (json, "file")));
    gint64 line = iso_json_index (iso_json_get (json, "line"));
    IsoFrame frame = { 0, iso_builder_function (builder, name, 0, file), file, MAX (line, 0) };

    iso_vector_push (&reader->frames, iso_builder_frame (builder, frame));
  }
}

static IsoFrameId
find_frame (Reader *reader, IsoJsonValue *index, bool *undefined)
{
  guint64 place = iso_json_index (index);

  if (place < reader->frames.len)
    return reader->frames.data[place];
  *undefined = true;
  return iso_node_tree_missing_frame (reader->builder);
}

static IsoMetricId
find_metric (Reader *reader, const Part *part, IsoEvidence evidence)
{
  IsoBuilder *builder = reader->builder;
  const char *name = iso_json_get_string (part->json, "unit");

  if (part->unit == ISO_UNIT_NANOSECONDS)
    name = evidence == ISO_EVIDENCE_SPANS ? "time" : "sampled-time";
  else if (*name == '\0' || g_str_equal (name, "none"))
    name = "samples";

  IsoMetricId id =
      iso_builder_metric (builder, iso_builder_string (builder, name), part->unit, evidence);

  if (part->unit != ISO_UNIT_NANOSECONDS)
    builder->profile->metrics.data[id].divisor = llround (exp10 (reader->count_decimals));
  return id;
}

static bool
read_position (const Part *part, IsoJsonValue *json, IsoTime *position)
{
  return iso_json_scale (json, part->decimals, position) && *position >= ISO_EARLIEST_TIME &&
         *position <= ISO_LATEST_TIME;
}

/* Where weights are times, each sample starts as the one before it ends. */
static IsoMetricId
read_sampled (Reader *reader, const Part *part)
{
  IsoMetricId metric = find_metric (reader, part, ISO_EVIDENCE_SAMPLES);
  IsoTrack *track = iso_builder_track (reader->builder, part->thread, metric);
  IsoJsonValue *samples = iso_json_get (part->json, "samples");
  IsoJsonValue *weights = iso_json_get (part->json, "weights");
  IsoTime time;

  if (!read_position (part, iso_json_get (part->json, "startValue"), &time))
    time = 0;
  for (gsize i = 0; i < iso_json_length (samples); i++) {
    IsoJsonValue *frames = iso_json_item (samples, i);
    IsoStackId stack = 0;
    bool undefined = false;
    IsoCost weight;

    if (!iso_json_scale (iso_json_item (weights, i), part->decimals, &weight)) {
      reader->n_unusable++;
      continue;
    }
    for (gsize depth = 0, n = iso_json_length (frames); depth < n; depth++)
      stack = iso_builder_stack (reader->builder, stack,
                                 find_frame (reader, iso_json_item (frames, depth), &undefined));
    reader->n_undefined += undefined;
    if (part->unit == ISO_UNIT_NANOSECONDS) {
      iso_track_add_timed (track, time, stack, weight);
      time = MIN (time + CLAMP (weight, 0, ISO_LONGEST_SLICE), ISO_LATEST_TIME);
    } else {
      iso_track_add (track, stack, weight);
    }
  }
  return metric;
}

static IsoSliceEdges
read_edges (Reader *reader, const Part *part)
{
  IsoJsonValue *events = iso_json_get (part->json, "events");
  IsoSliceEdges edges = { 0 };

  for (gsize i = 0; i < iso_json_length (events); i++) {
    IsoJsonValue *event = iso_json_item (events, i);
    const char *type = iso_json_get_string (event, "type");
    IsoSliceEdge edge = { 0 };
    bool undefined = false;

    if (g_str_equal (type, "O"))
      edge.frame = find_frame (reader, iso_json_get (event, "frame"), &undefined);
    if (read_position (part, iso_json_get (event, "at"), &edge.time) &&
        (edge.frame != 0 || g_str_equal (type, "C")))
      iso_vector_push (&edges, edge);
    else
      reader->n_unusable++;
    reader->n_undefined += undefined;
  }
  return edges;
}

/* Events that are placed by something other than time have no place on a timeline. */
static void
weigh_between_edges (Reader *reader, IsoTrack *track, const IsoSliceEdges *edges, IsoTime end)
{
  IsoStackId stack = 0;

  reader->builder->profile->metrics.data[track->metric].flags = ISO_METRIC_SUMMED;
  for (gsize i = 0; i < edges->len; i++) {
    IsoTime next = i + 1 < edges->len ? edges->data[i + 1].time : end;

    if (edges->data[i].frame != 0)
      stack = iso_builder_stack (reader->builder, stack, edges->data[i].frame);
    else
      stack = reader->builder->profile->stacks.parent.data[stack];
    if (stack != 0 && next > edges->data[i].time)
      iso_track_add (track, stack, next - edges->data[i].time);
  }
}

static IsoMetricId
read_evented (Reader *reader, const Part *part)
{
  bool timed = part->unit == ISO_UNIT_NANOSECONDS;
  IsoMetricId metric =
      find_metric (reader, part, timed ? ISO_EVIDENCE_SPANS : ISO_EVIDENCE_SAMPLES);
  g_auto (IsoSliceEdges) edges = read_edges (reader, part);
  g_auto (IsoSlices) slices = { 0 };
  IsoTime end;

  if (!read_position (part, iso_json_get (part->json, "endValue"), &end))
    end = ISO_EARLIEST_TIME;
  for (gsize i = 0; i < edges.len; i++)
    end = MAX (end, edges.data[i].time);
  if (!timed) {
    weigh_between_edges (reader, iso_builder_track (reader->builder, part->thread, metric), &edges,
                         end);
    return metric;
  }
  reader->n_unusable += iso_slices_pair (&slices, &edges, reader->builder);
  reader->nesting.trace_end = end;
  iso_nesting_add_thread (&reader->nesting, part->thread, metric, &slices,
                          iso_slice_edges_ascend (&edges));
  return metric;
}

static bool
is_fraction (IsoJsonValue *number)
{
  return json_object_is_type (number, json_type_double) &&
         fmod (json_object_get_double (number), 1) != 0;
}

static bool
counts_fractions (IsoJsonValue *json)
{
  IsoJsonValue *weights = iso_json_get (json, "weights"), *events = iso_json_get (json, "events");
  bool fractions = false;

  if (iso_unit_from_name (iso_json_get_string (json, "unit")).unit == ISO_UNIT_NANOSECONDS)
    return false;
  for (gsize i = 0; i < iso_json_length (weights); i++)
    fractions |= is_fraction (iso_json_item (weights, i));
  for (gsize i = 0; i < iso_json_length (events); i++)
    fractions |= is_fraction (iso_json_get (iso_json_item (events, i), "at"));
  return fractions;
}

/* A profile has a name but no thread id, so the profiles are told apart as parts. */
static IsoMetricId
read_part (Reader *reader, IsoJsonValue *json, guint32 number)
{
  IsoNamedUnit unit = iso_unit_from_name (iso_json_get_string (json, "unit"));
  IsoThread thread = { ISO_UNKNOWN, ISO_UNKNOWN, number,
                       .name = iso_builder_string (reader->builder,
                                                   iso_json_get_string (json, "name")) };
  Part part = { json, iso_builder_thread (reader->builder, thread), unit.unit,
                unit.unit == ISO_UNIT_NANOSECONDS ? unit.decimals : reader->count_decimals };

  return iso_json_get (json, "events") != NULL ? read_evented (reader, &part)
                                                                     : read_sampled (reader, &part);
}

static bool
is_empty (IsoJsonValue *json)
{
  return iso_json_length (iso_json_get (json, "samples")) == 0 &&
         iso_json_length (iso_json_get (json, "events")) == 0;
}

static void
read_parts (Reader *reader, IsoJsonValue *parts, gint64 active)
{
  gsize n_parts = iso_json_length (parts);
  bool chosen = false;

  for (gsize i = 0; i < n_parts; i++) {
    if (counts_fractions (iso_json_item (parts, i)))
      reader->count_decimals = FRACTION_DECIMALS;
  }
  for (gsize i = 0; i < n_parts && reader->builder->profile->metrics.len <= ISO_MAX_METRICS; i++) {
    IsoMetricId metric = read_part (reader, iso_json_item (parts, i), n_parts > 1 ? i + 1 : 0);

    if (!is_empty (iso_json_item (parts, i)) && (!chosen || (gint64) i == active)) {
      reader->builder->profile->default_metric = metric;
      chosen = true;
    }
  }
}

static bool
read_speedscope (const IsoImport *import, GError **error)
{
  g_autoptr (IsoJsonValue) root = iso_json_read (import, import->sources[0], error);
  IsoBuilder *builder = import->builder;
  Reader reader = { builder, .nesting = { builder } };

  if (root == NULL)
    return false;
  read_frames (&reader, iso_json_get (iso_json_get (root, "shared"), "frames"));
  read_parts (&reader, iso_json_get (root, "profiles"),
              iso_json_index (iso_json_get (root, "activeProfileIndex")));
  iso_builder_add_fact (builder, N_ ("Name"), iso_json_get_string (root, "name"));
  iso_builder_add_fact (builder, N_ ("Recorded by"), iso_json_get_string (root, "exporter"));

  iso_nesting_report (&reader.nesting);
  iso_node_tree_report_missing (builder, reader.n_undefined);
  if (reader.n_unusable > 0)
    iso_builder_add_problem (builder, -1, NULL,
                             ngettext ("%s sample or event is incomplete, and was left out",
                                       "%s samples or events are incomplete, and were left out",
                                       reader.n_unusable),
                             iso_format_count ((gint64) reader.n_unusable).text);
  iso_nesting_clear (&reader.nesting);
  iso_vector_free (&reader.frames);
  return true;
}

static bool
recognise (IsoText head)
{
  static const char *const keys[] = { "$schema", "shared", "profiles", NULL };

  return iso_json_root_has_key (head, keys) && (iso_text_find (head, "speedscope") != NULL ||
                                                iso_text_find (head, "\"frames\"") != NULL ||
                                                iso_text_find (head, "\"endValue\"") != NULL ||
                                                iso_text_find (head, "\"sampled\"") != NULL ||
                                                iso_text_find (head, "\"evented\"") != NULL);
}

const IsoFormat iso_format_speedscope = {
  .id = "speedscope",
  .title = N_ ("speedscope JSON"),
  .recognise = recognise,
  .read = read_speedscope,
};
