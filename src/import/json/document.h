#pragma once

#include "import/format.h"

#include <json.h>

/* JSON as json-c builds it, and ways to look into it that take any value, NULL included, and give
 * nothing where the type is not the expected one. */

typedef json_object IsoJsonValue;

/* NULL unless the text starts with a whole object or array. */
IsoJsonValue *iso_json_parse (IsoText text);

/* The whole of one of the import's sources. */
IsoJsonValue *iso_json_read (const IsoImport *import, const IsoSource *source, GError **error);

static inline IsoJsonValue *
iso_json_get (const IsoJsonValue *object, const char *key)
{
  return json_object_object_get (object, key);
}

static inline gsize
iso_json_length (const IsoJsonValue *array)
{
  return json_object_is_type (array, json_type_array) ? json_object_array_length (array) : 0;
}

static inline IsoJsonValue *
iso_json_item (const IsoJsonValue *array, gsize index)
{
  return json_object_is_type (array, json_type_array) ? json_object_array_get_idx (array, index)
                                                      : NULL;
}

static inline const char *
iso_json_get_string (const IsoJsonValue *object, const char *key)
{
  IsoJsonValue *value = iso_json_get (object, key);

  return json_object_is_type (value, json_type_string) ? json_object_get_string (value) : "";
}

/* The number × 10^decimals, worked out from its digits. It may be quoted. */
bool iso_json_scale (IsoJsonValue *number, int decimals, gint64 *value);

/* A line or an index: the number if it is whole and below 2^31, and otherwise -1. */
gint64 iso_json_index (IsoJsonValue *number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoJsonValue, json_object_put)
