#include "export/json.h"

json_object *
iso_json_text (const char *text)
{
  return text != NULL && *text != '\0' ? json_object_new_string (text) : NULL;
}

json_object *
iso_json_count (gint64 count)
{
  return count != ISO_UNKNOWN ? json_object_new_int64 (count) : NULL;
}

json_object *
iso_json_cost (const IsoMetric *metric, IsoCost cost)
{
  if (cost == ISO_UNKNOWN)
    return NULL;
  if (cost % metric->divisor == 0)
    return json_object_new_int64 (cost / metric->divisor);

  char text[G_ASCII_DTOSTR_BUF_SIZE];
  double value = (double) cost / (double) metric->divisor;

  return json_object_new_double_s (value, g_ascii_formatd (text, sizeof text, "%.15g", value));
}

json_object *
iso_json_warnings (const IsoProfile *profile)
{
  json_object *warnings = json_object_new_array ();

  for (gsize i = 0; i < profile->problems.len; i++) {
    g_autofree char *sentence = iso_problem_sentence (profile, &profile->problems.data[i]);

    json_object_array_add (warnings, json_object_new_string (sentence));
  }
  return warnings;
}

json_object *
iso_json_set (json_object *object, const char *key, json_object *value)
{
  json_object_object_add_ex (object, key, value, JSON_C_OBJECT_ADD_CONSTANT_KEY);
  return value;
}

void
iso_json_append (GString *out, json_object *value)
{
  g_string_append (out, json_object_to_json_string_ext (value, JSON_C_TO_STRING_PRETTY |
                                                                   JSON_C_TO_STRING_SPACED |
                                                                   JSON_C_TO_STRING_NOSLASHESCAPE));
  g_string_append_c (out, '\n');
}
