#include "import/slices/slices.h"

static int
compare_slices (gconstpointer a, gconstpointer b, gpointer unused)
{
  const IsoSlice *x = a, *y = b;

  if (x->start != y->start)
    return ISO_COMPARE (x->start, y->start);
  return x->end != y->end ? ISO_COMPARE (y->end, x->end) : ISO_COMPARE (x->depth, y->depth);
}

/* Whether the tracer writes a slice when it ends, as clang and SEAPI do, and not as it begins. */
static bool
children_come_first (const IsoSlices *slices)
{
  gssize balance = 0;

  for (gsize i = 1; i < slices->len; i++) {
    const IsoSlice *earlier = &slices->data[i - 1], *later = &slices->data[i];

    /* An empty slice fits into the neighbours on both sides of it, so it proves nothing. */
    balance += later->start <= earlier->start && later->end >= earlier->end &&
               earlier->start < earlier->end;
    balance -=
        later->start >= earlier->start && later->end <= earlier->end && later->start < later->end;
  }
  return balance > 0;
}

/* Between equal slices, only the order of writing tells which is the parent. */
void
iso_slices_sort (IsoSlices *slices)
{
  bool sorted = true;

  if (children_come_first (slices)) {
    for (gsize i = 0, j = slices->len - 1; i < j; i++, j--) {
      IsoSlice first = slices->data[i];

      slices->data[i] = slices->data[j];
      slices->data[j] = first;
    }
  }
  for (gsize i = 1; i < slices->len && sorted; i++)
    sorted = compare_slices (&slices->data[i - 1], &slices->data[i], NULL) <= 0;
  if (!sorted)
    iso_vector_sort (slices, compare_slices, NULL);
}

/* A slice's descendants are those from first[i] up to itself. False unless they all nest so. */
static bool
find_first_descendants (const IsoSlices *slices, guint32 *first)
{
  for (guint32 i = 0; i < slices->len; i++) {
    const IsoSlice *slice = &slices->data[i];
    guint32 earliest = i;

    if (slice->depth != 0 || (i > 0 && slice[-1].end > slice->end))
      return false;
    while (earliest > 0 && slices->data[earliest - 1].start >= slice->start)
      earliest = first[earliest - 1];
    if (earliest > 0 && slices->data[earliest - 1].end > slice->start)
      return false;
    first[i] = earliest;
  }
  return true;
}

guint32 *
iso_slices_unfold (IsoSlices *slices)
{
  g_autofree guint32 *first = g_new (guint32, slices->len);
  g_auto (IsoIds) ancestors = { 0 }; /* the first descendant of each */

  if (!children_come_first (slices) || !find_first_descendants (slices, first))
    return NULL;

  guint32 *order = g_new (guint32, slices->len);

  /* Before a slice come its ancestors, and all that were written before its first descendant. */
  for (guint32 i = slices->len; i-- > 0;) {
    while (ancestors.len > 0 && iso_vector_last (&ancestors) > i)
      ancestors.len--;
    slices->data[i].depth = ancestors.len;
    order[first[i] + ancestors.len] = i;
    iso_vector_push (&ancestors, first[i]);
  }
  return order;
}
