#include "support/lined-profiles.h"

static IsoFunctionId
add_function (IsoBuilder *builder, const char *name, IsoFileId file)
{
  const char *path = g_str_has_prefix (name, "lib") ? "/usr/lib/libm.so.6" : "/nowhere/program";
  IsoModuleId module =
      iso_builder_module (builder, iso_builder_string (builder, path), 0, ISO_MODULE_PLAIN);
  IsoStringId id = iso_builder_string (builder, name);

  for (IsoFunctionId known = 1; known < builder->profile->functions.len; known++) {
    if (builder->profile->functions.data[known].name == id)
      return known;
  }
  return iso_builder_function (builder, id, module, file);
}

static IsoFrameId
add_frame (IsoBuilder *builder, const char *text)
{
  IsoFrame frame = { .inlined = *text == '~' };
  g_auto (GStrv) parts = g_strsplit_set (text + frame.inlined, "@:", -1);
  bool has_file = parts[2] != NULL;

  frame.file =
      iso_builder_file (builder, iso_builder_string (builder, has_file ? parts[1] : "a.c"));
  frame.line = g_ascii_strtoull (parts[has_file ? 2 : 1], NULL, 10);
  frame.function = add_function (builder, parts[0], frame.file);
  return iso_builder_frame (builder, frame);
}

static void
add_arcs (IsoBuilder *builder, IsoArcSet *set, const IsoIds *frames, IsoCost cost)
{
  for (gsize i = 1; i < frames->len; i++)
    iso_arc_set_add_call (set, frames->data[i - 1],
                          builder->profile->frames.data[frames->data[i]].function, 1, &cost);
  iso_arc_set_add_self (set, iso_vector_last (frames), &cost);
}

IsoBuilder *
builder_with_lines (const char *text, IsoEvidence evidence)
{
  IsoBuilder *builder = iso_builder_new ();
  IsoThreadId thread = iso_builder_only_thread (builder);
  IsoMetricId metric =
      iso_builder_metric (builder, iso_builder_string (builder, "cost"), ISO_UNIT_COUNT, evidence);
  IsoArcSet *set =
      evidence == ISO_EVIDENCE_ARCS ? iso_builder_add_arc_set (builder, thread, &metric, 1) : NULL;
  g_auto (GStrv) rows = g_strsplit (text, "\n", -1);

  for (char **row = rows; *row != NULL && **row != '\0'; row++) {
    g_auto (GStrv) words = g_strsplit_set (*row, "; ", -1);
    g_auto (IsoIds) frames = { 0 };
    IsoCost cost = g_ascii_strtoll (words[g_strv_length (words) - 1], NULL, 10);
    IsoStackId stack = 0;

    for (char **word = words; word[1] != NULL; word++)
      iso_vector_push (&frames, add_frame (builder, *word));
    for (gsize i = 0; set == NULL && i < frames.len; i++)
      stack = iso_builder_stack (builder, stack, frames.data[i]);
    if (set != NULL)
      add_arcs (builder, set, &frames, cost);
    else
      iso_track_add (iso_builder_track (builder, thread, metric), stack, cost);
  }
  return builder;
}

IsoProfile *
finish_profile (IsoBuilder *builder)
{
  g_autoptr (GError) error = NULL;
  IsoProfile *profile = iso_builder_finish (builder, &error);

  g_assert_no_error (error);
  iso_builder_free (builder);
  return profile;
}

IsoProfile *
profile_with_lines (const char *text, IsoEvidence evidence)
{
  return finish_profile (builder_with_lines (text, evidence));
}
