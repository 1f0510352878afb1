#pragma once

#include <glib.h>

typedef struct {
  guint64 key;
  guint32 index; /* of what it stands for */
} IsoKeyed;

/* A stable sort by ascending key, in time that grows with n alone. `scratch` has room for n. */
void iso_key_sort (IsoKeyed *items, IsoKeyed *scratch, gsize n);

/* The same for elements whose first member is a guint64, their key. */
void iso_sort_by_first (void *elements, gsize n, gsize element_size);

/* Keys that ascend as the numbers do. */
guint64 iso_key_of_integer (gint64 number);
guint64 iso_key_of_double (double number);

/* The key of the next eight bytes at most, whatever their case, which `text` then moves past. Its
 * last byte is 0 if the text has ended. */
guint64 iso_key_of_text (const char **text);
