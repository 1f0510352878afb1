#include "base/key-sort.h"

#include <string.h>

#define SIGN ((guint64) 1 << 63)

/* Up to here, counting 256 digits takes longer than comparing. */
#define FEW 48

static void
sort_by_insertion (IsoKeyed *items, gsize n)
{
  for (gsize i = 1; i < n; i++) {
    IsoKeyed item = items[i];
    gsize place = i;

    for (; place > 0 && items[place - 1].key > item.key; place--)
      items[place] = items[place - 1];
    items[place] = item;
  }
}

static void
sort_by_byte (IsoKeyed *items, IsoKeyed *scratch, gsize n, int shift)
{
  gsize starts[G_MAXUINT8 + 2] = { 0 };

  for (gsize i = 0; i < n; i++)
    starts[(guint8) (items[i].key >> shift) + 1]++;
  for (int byte = 1; byte <= G_MAXUINT8; byte++)
    starts[byte] += starts[byte - 1];
  for (gsize i = 0; i < n; i++)
    scratch[starts[(guint8) (items[i].key >> shift)]++] = items[i];
  memcpy (items, scratch, n * sizeof *items);
}

void
iso_key_sort (IsoKeyed *items, IsoKeyed *scratch, gsize n)
{
  guint64 differing = 0;

  if (n <= FEW) {
    sort_by_insertion (items, n);
    return;
  }
  for (gsize i = 1; i < n; i++)
    differing |= items[i].key ^ items[0].key;
  for (int shift = 0; shift < 64; shift += 8) {
    if ((guint8) (differing >> shift) != 0)
      sort_by_byte (items, scratch, n, shift);
  }
}

void
iso_sort_by_first (void *elements, gsize n, gsize element_size)
{
  g_autofree char *unsorted = g_memdup2 (elements, n * element_size);
  g_autofree IsoKeyed *items = g_new (IsoKeyed, 2 * n);

  for (gsize i = 0; i < n; i++)
    items[i] = (IsoKeyed){ *(const guint64 *) (unsorted + i * element_size), i };
  if (n > 1)
    iso_key_sort (items, items + n, n);
  for (gsize i = 0; i < n; i++)
    memcpy ((char *) elements + i * element_size, unsorted + items[i].index * element_size,
            element_size);
}

guint64
iso_key_of_integer (gint64 number)
{
  return (guint64) number ^ SIGN;
}

guint64
iso_key_of_double (double number)
{
  guint64 bits = 0;

  memcpy (&bits, &number, sizeof bits);
  return number < 0 ? ~bits : bits | SIGN;
}

guint64
iso_key_of_text (const char **text)
{
  guint64 key = 0;

  for (int shift = 56; shift >= 0 && **text != '\0'; shift -= 8) {
    guint8 byte = *(*text)++;

    key |= (guint64) (byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte) << shift;
  }
  return key;
}
