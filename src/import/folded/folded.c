/* Folded stacks: a line is "main;parse;read 12", or ends in two weights in a differential file. */

#include "base/decimal.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/lines.h"
#include "import/bad-lines.h"
#include "import/format.h"
#include "import/scan.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_DECIMALS 9

/* What only the whole input can tell. */
typedef struct {
  guint64 n_single; /* lines that end in one number */
  guint64 n_double; /* in two, though the first may be the end of a name */
  int decimals[2];  /* of the last number, and of the one before it */
  double sum[2];
  bool estimated; /* as an export of ours says of stacks that it made from arcs */
} Survey;

typedef struct {
  IsoBuilder *builder;
  IsoTrack *tracks[2]; /* from the last column backwards */
  int n_columns;
  int decimals;
  IsoStringPool labels; /* frames as written */
  IsoIds frames;        /* of each label but the inlined ones */
} Reader;

/* Takes a blank and a number from the back of the line. */
static bool
take_weight (IsoText *line, IsoDecimal *weight)
{
  IsoText rest = *line;
  IsoText word = iso_text_take_last_word (&rest);

  if (iso_text_is_empty (rest) || !iso_text_take_number (&word, weight) ||
      !iso_text_is_empty (word))
    return false;
  *line = rest;
  return true;
}

/* A name can start with "#" too, as JavaScript's private methods do. */
static bool
is_remark (IsoText line)
{
  IsoDecimal weight;

  line = iso_text_strip (line);
  if (!iso_text_take (&line, "#"))
    return iso_text_is_empty (line);
  if (!take_weight (&line, &weight) || iso_is_blank (*line.start))
    return true;
  return iso_text_find (line, ";") == NULL && iso_text_find (line, ":") != NULL;
}

/* A banner can end in a number too, as in "Samples: 1200". */
static bool
is_caption (IsoText line)
{
  IsoDecimal number;

  if (!take_weight (&line, &number))
    return false;
  line = iso_text_strip (line);
  return iso_text_take_suffix (&line, ":") && iso_text_find (line, ";") == NULL;
}

static bool
recognise (IsoText head)
{
  bool partial = iso_text_length (head) == ISO_HEAD_SIZE;
  guint n_banner = 0, n_stacks = 0, n_nested = 0, n_other = 0;
  IsoDecimal weight;
  IsoText line;

  if (memchr (head.start, '\0', iso_text_length (head)) != NULL)
    return false;
  while (iso_text_take_line (&head, &line)) {
    bool nested = iso_text_find (line, ";") != NULL;

    if (is_remark (line))
      continue;
    if (n_stacks == 0 && is_caption (line)) {
      n_banner++;
    } else if (take_weight (&line, &weight) || (partial && iso_text_is_empty (head) && nested)) {
      n_stacks++;
      n_nested += nested;
    } else if (n_stacks == 0) {
      n_banner++;
    } else {
      n_other++;
    }
  }
  if (n_nested == 0)
    return n_stacks > 0 && n_banner + n_other == 0;
  return n_other <= n_nested && n_banner <= 20 * n_nested;
}

static bool
survey_source (Survey *survey, const IsoSource *source, IsoJob *job, GError **error)
{
  g_auto (IsoLines) lines = iso_lines_open (source, 0, source->size, job);
  IsoText line;

  while (iso_lines_next (&lines, &line)) {
    IsoDecimal weight;
    int n = 0;

    survey->estimated |= iso_text_has_prefix (line, "# Estimated:");
    if (is_remark (line) || (survey->n_single + survey->n_double == 0 && is_caption (line)))
      continue;
    for (; n < 2 && take_weight (&line, &weight); n++) {
      survey->decimals[n] = MAX (survey->decimals[n], iso_decimal_places (weight));
      survey->sum[n] +=
          (double) weight.digits * (weight.exponent != 0 ? exp10 (weight.exponent) : 1);
    }
    survey->n_double += n == 2;
    /* A differential file that is cut off can end between its two weights. */
    survey->n_single += n == 1 && !(lines.unterminated && survey->n_double > 2);
  }
  return iso_lines_check (&lines, error);
}

static void
add_metrics (Reader *reader, const Survey *survey)
{
  IsoBuilder *builder = reader->builder;
  bool differential = survey->n_single == 0 && survey->n_double > 0;
  double sum = survey->sum[0] + (differential ? survey->sum[1] : 0);
  IsoMetricId metric = ISO_NO_METRIC;

  reader->n_columns = differential ? 2 : 1;
  reader->decimals = MAX (survey->decimals[0], differential ? survey->decimals[1] : 0);
  reader->decimals = MIN (reader->decimals, MAX_DECIMALS);
  while (reader->decimals > 0 && sum * exp10 (reader->decimals) > (double) ISO_MAX_COST / 2)
    reader->decimals--;

  for (int column = reader->n_columns - 1; column >= 0; column--) {
    const char *name = !differential ? "samples" : column == 0 ? "after" : "before";
    IsoMetricId baseline = metric;

    metric = iso_builder_metric (builder, iso_builder_string (builder, name), ISO_UNIT_COUNT,
                                 ISO_EVIDENCE_SAMPLES);
    builder->profile->metrics.data[metric].flags =
        ISO_METRIC_SUMMED | (survey->estimated ? ISO_METRIC_ESTIMATED : 0);
    builder->profile->metrics.data[metric].divisor = llround (exp10 (reader->decimals));
    builder->profile->metrics.data[metric].baseline = baseline;
    reader->tracks[column] = iso_builder_track (builder, iso_builder_only_thread (builder), metric);
  }
  builder->profile->default_metric = metric;
}

/* py-spy writes "name (file.py:42)". The label stays whole as the name, as other viewers show it.
 */
static IsoFrameId
add_frame (IsoBuilder *builder, IsoText name, IsoModuleId module, bool inlined)
{
  IsoFrame frame = { .inlined = inlined };
  IsoText place = name;
  const char *open;

  if (iso_text_take_suffix (&place, ")") && (open = iso_text_find (place, " (")) != NULL) {
    place.start = open + 2;
    if (iso_text_take_line_number (&place, &frame.line))
      frame.file = iso_builder_file (builder, iso_builder_text (builder, place));
  }
  frame.function =
      iso_builder_function (builder, iso_builder_text (builder, name), module, frame.file);
  return iso_builder_frame (builder, frame);
}

static IsoModuleId
take_module_mark (IsoBuilder *builder, IsoText *label)
{
  if (iso_text_take_suffix (label, "_[k]"))
    return iso_builder_module (builder, iso_builder_string (builder, "[kernel]"), 0,
                               ISO_MODULE_KERNEL);
  /* The digits are async-profiler's marks for interpreted and for quickly compiled Java. */
  if (iso_text_take_suffix (label, "_[j]") || iso_text_take_suffix (label, "_[0]") ||
      iso_text_take_suffix (label, "_[1]"))
    return iso_builder_module (builder, iso_builder_string (builder, "[jit]"), 0, ISO_MODULE_JIT);
  return 0;
}

static IsoFrameId
frame_of (Reader *reader, IsoText label, IsoStackId parent)
{
  IsoBuilder *builder = reader->builder;

  /* Inlined code lies in its caller's module. */
  if (iso_text_take_suffix (&label, "_[i]")) {
    IsoFunctionId caller = iso_stack_frame (builder->profile, parent)->function;

    return add_frame (builder, label, builder->profile->functions.data[caller].module, true);
  }

  IsoStringId id = iso_string_pool_intern (&reader->labels, label);

  iso_vector_extend (&reader->frames, id + 1);
  if (reader->frames.data[id] == 0) {
    IsoModuleId module = take_module_mark (builder, &label);

    reader->frames.data[id] = add_frame (builder, label, module, false);
  }
  return reader->frames.data[id];
}

/* Returns 0 for a stack past the limit. */
static IsoStackId
stack_of (Reader *reader, IsoText text)
{
  IsoStackId stack = 0;
  gsize depth = 0;

  do {
    IsoText label = iso_text_strip (iso_text_take_field (&text, ';'));

    if (++depth > ISO_MAX_STACK_DEPTH)
      return 0;
    stack = iso_builder_stack (reader->builder, stack, frame_of (reader, label, stack));
  } while (!iso_text_is_empty (text));
  return stack;
}

static bool
take_weights (const Reader *reader, IsoText *line, IsoCost *weights)
{
  for (int column = 0; column < reader->n_columns; column++) {
    IsoDecimal weight;

    if (!take_weight (line, &weight))
      return false;
    if (!iso_decimal_scale (weight, reader->decimals, &weights[column]))
      weights[column] = G_MAXINT64; /* which the builder refuses */
  }
  return true;
}

static bool
read_source (Reader *reader, const IsoImport *import, const IsoSource *source, GError **error)
{
  g_auto (IsoLines) lines = iso_lines_open (source, 0, source->size, import->job);
  IsoBadLines bad = { 0 };
  bool in_banner = true;
  IsoText line;

  while (iso_lines_next (&lines, &line)) {
    IsoCost weights[2];

    if (is_remark (line) || (in_banner && is_caption (line)))
      continue;
    if (!take_weights (reader, &line, weights)) {
      if (!in_banner || (iso_text_find (line, ";") != NULL && iso_text_find (line, "; ") == NULL))
        iso_bad_lines_add (&bad, lines.number);
      continue;
    }

    IsoStackId stack = stack_of (reader, iso_text_strip (line));

    if (stack == 0)
      return iso_fail (error, ISO_ERROR_LIMIT,
                       _ ("%s: the stack on line %llu is deeper than the limit of %d frames"),
                       source->name, (unsigned long long) lines.number, ISO_MAX_STACK_DEPTH);
    for (int column = 0; column < reader->n_columns; column++) {
      if (weights[column] != 0)
        iso_track_add (reader->tracks[column], stack, weights[column]);
    }
    in_banner = false;
  }
  iso_bad_lines_report (&bad, reader->builder, import->n_sources > 1 ? source->name : NULL);
  return iso_lines_check (&lines, error);
}

static bool
read_folded (const IsoImport *import, GError **error)
{
  Reader reader = { import->builder };
  Survey survey = { 0 };
  guint64 size = 0;
  bool ok = true;

  for (gsize i = 0; i < import->n_sources; i++)
    size += import->sources[i]->size;
  iso_job_begin (import->job, _ ("Reading"), 2 * size);
  for (gsize i = 0; i < import->n_sources; i++) {
    if (!survey_source (&survey, import->sources[i], import->job, error))
      return false;
  }
  add_metrics (&reader, &survey);
  iso_string_pool_init (&reader.labels);
  for (gsize i = 0; ok && i < import->n_sources; i++)
    ok = read_source (&reader, import, import->sources[i], error);
  iso_string_pool_clear (&reader.labels);
  iso_vector_free (&reader.frames);
  return ok;
}

const IsoFormat iso_format_folded = {
  .id = "folded",
  .title = N_ ("Folded stacks"),
  .recognise = recognise,
  .read = read_folded,
};
