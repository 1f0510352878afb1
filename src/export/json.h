#pragma once

#include "model/profile.h"

#include <json.h>

/* The model's values in JSON. Each gives null for what the profile doesn't hold. */

json_object *iso_json_text (const char *text);
json_object *iso_json_count (gint64 count);

/* In the metric's unit; a whole number wherever it is one. */
json_object *iso_json_cost (const IsoMetric *metric, IsoCost cost);

/* An array with a sentence for each of the profile's problems. */
json_object *iso_json_warnings (const IsoProfile *profile);

/* Adds a member whose key is a literal, and returns the value. */
json_object *iso_json_set (json_object *object, const char *key, json_object *value);

/* Appends the value and a newline. */
void iso_json_append (GString *out, json_object *value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (json_object, json_object_put)
