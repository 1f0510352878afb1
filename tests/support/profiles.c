#include "support/profiles.h"

#include "import/load.h"

IsoProfile *
try_profile_from_bytes (const void *bytes, gsize length, GError **error)
{
  g_autoptr (IsoSource) source = iso_source_new_temporary ("input", NULL);

  g_assert_true (iso_source_append (source, bytes, length, NULL));
  return iso_load_source (source, NULL, NULL, error);
}

IsoProfile *
profile_from_text (const char *text)
{
  g_autoptr (GError) error = NULL;
  IsoProfile *profile = try_profile_from_bytes (text, strlen (text), &error);

  g_assert_no_error (error);
  return profile;
}

IsoProfile *
profile_from_file (const char *path)
{
  g_autoptr (GError) error = NULL;
  IsoProfile *profile = iso_load (path, NULL, NULL, &error);

  g_assert_no_error (error);
  return profile;
}

IsoFunctionId
function_named (const IsoProfile *profile, const char *name)
{
  IsoFunctionId found = 0;
  guint n = 0;

  for (IsoFunctionId function = 1; function < profile->functions.len; function++) {
    if (g_str_equal (iso_function_name (profile, function), name)) {
      found = function;
      n++;
    }
  }
  if (n != 1)
    g_error ("%u functions are called “%s”", n, name);
  return found;
}

IsoAnalysis *
analyse (const IsoProfile *profile, const char *metric)
{
  g_autoptr (IsoSelection) selection = iso_selection_new (profile);

  if (metric != NULL)
    selection->metric = iso_profile_find_metric (profile, metric);
  g_assert_cmpuint (selection->metric, !=, ISO_NO_METRIC);
  return iso_analysis_new (profile, selection, NULL);
}

IsoFigures
figures_of (const IsoAnalysis *analysis, const char *function)
{
  return analysis->functions[function_named (analysis->profile, function)];
}

IsoCost
self_of (const IsoProfile *profile, const char *function)
{
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);

  return figures_of (analysis, function).self;
}

IsoCost
total_of (const IsoProfile *profile, const char *function)
{
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);

  return figures_of (analysis, function).total;
}

char *
stack_text (const IsoProfile *profile, IsoStackId stack)
{
  GString *text = g_string_new (NULL);

  for (; stack != 0; stack = profile->stacks.parent.data[stack]) {
    if (text->len > 0)
      g_string_prepend_c (text, ';');
    g_string_prepend (text,
                      iso_function_name (profile, iso_stack_frame (profile, stack)->function));
  }
  return g_string_free (text, FALSE);
}

const IsoProblem *
problem_with (const IsoProfile *profile, const char *text)
{
  for (gsize i = 0; i < profile->problems.len; i++) {
    g_autofree char *sentence = iso_problem_sentence (profile, &profile->problems.data[i]);

    if (strstr (sentence, text) != NULL)
      return &profile->problems.data[i];
  }
  return NULL;
}

GString *
repeated_text (const char *const parts[3], gsize n)
{
  GString *text = g_string_new (parts[0]);

  for (gsize i = 0; i < n; i++)
    g_string_append (text, parts[1]);
  return g_string_append (text, parts[2]);
}
