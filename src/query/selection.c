#include "query/selection.h"

IsoSelection *
iso_selection_new (const IsoProfile *profile)
{
  IsoSelection *selection = g_new0 (IsoSelection, 1);

  selection->metric = profile->default_metric;
  iso_selection_clear_range (selection);
  return selection;
}

IsoSelection *
iso_selection_copy (const IsoSelection *selection)
{
  IsoSelection *copy = g_new (IsoSelection, 1);

  *copy = (IsoSelection){ selection->metric, selection->from, selection->to,
                          .ownership = g_strdupv (selection->ownership) };
  for (gsize i = 0; i < selection->hidden_threads.len; i++)
    iso_vector_push (&copy->hidden_threads, selection->hidden_threads.data[i]);
  for (gsize i = 0; i < selection->transforms.len; i++)
    iso_vector_push (&copy->transforms, selection->transforms.data[i]);
  return copy;
}

void
iso_selection_free (IsoSelection *selection)
{
  iso_vector_free (&selection->hidden_threads);
  iso_vector_free (&selection->transforms);
  g_strfreev (selection->ownership);
  g_free (selection);
}

static bool
has_transforms_of (const IsoSelection *a, const IsoSelection *b, bool filters)
{
  for (gsize i = 0; i < b->transforms.len; i++) {
    IsoTransform transform = b->transforms.data[i];

    if (iso_transform_is_filter (transform) == filters &&
        !iso_selection_has_transform (a, transform))
      return false;
  }
  return true;
}

bool
iso_selection_same_transforms (const IsoSelection *a, const IsoSelection *b, bool filters)
{
  return has_transforms_of (a, b, filters) && has_transforms_of (b, a, filters);
}

bool
iso_selection_same_ownership (const IsoSelection *a, const IsoSelection *b)
{
  static const char *const none[] = { NULL };

  return g_strv_equal (a->ownership != NULL ? (const char *const *) a->ownership : none,
                       b->ownership != NULL ? (const char *const *) b->ownership : none);
}

bool
iso_selection_equal (const IsoSelection *a, const IsoSelection *b)
{
  gsize n_hidden = a->hidden_threads.len;

  return a->metric == b->metric && a->from == b->from && a->to == b->to &&
         n_hidden == b->hidden_threads.len &&
         (n_hidden == 0 || memcmp (a->hidden_threads.data, b->hidden_threads.data,
                                   n_hidden * sizeof (IsoThreadId)) == 0) &&
         iso_selection_same_transforms (a, b, true) &&
         iso_selection_same_transforms (a, b, false) && iso_selection_same_ownership (a, b);
}

bool
iso_selection_is_partial (const IsoSelection *selection)
{
  return iso_selection_has_range (selection) || selection->hidden_threads.len > 0 ||
         !has_transforms_of (&(IsoSelection){ 0 }, selection, true);
}

bool
iso_selection_has_range (const IsoSelection *selection)
{
  return selection->from != G_MININT64 || selection->to != G_MAXINT64;
}

void
iso_selection_clear_range (IsoSelection *selection)
{
  selection->from = G_MININT64;
  selection->to = G_MAXINT64;
}

static int
compare_threads (const void *a, const void *b)
{
  return ISO_COMPARE (*(const IsoThreadId *) a, *(const IsoThreadId *) b);
}

bool
iso_selection_shows_thread (const IsoSelection *selection, IsoThreadId thread)
{
  const IsoIds *hidden = &selection->hidden_threads;

  return hidden->len == 0 ||
         bsearch (&thread, hidden->data, hidden->len, sizeof thread, compare_threads) == NULL;
}

void
iso_selection_show_thread (IsoSelection *selection, IsoThreadId thread, bool shown)
{
  IsoIds *hidden = &selection->hidden_threads;
  gsize after = hidden->len;

  if (shown == iso_selection_shows_thread (selection, thread))
    return;
  while (after > 0 && hidden->data[after - 1] > thread)
    after--;

  gsize tail = (hidden->len - after) * sizeof thread;

  if (shown) {
    memmove (hidden->data + after - 1, hidden->data + after, tail);
    hidden->len--;
  } else {
    iso_vector_push (hidden, thread);
    memmove (hidden->data + after + 1, hidden->data + after, tail);
    hidden->data[after] = thread;
  }
}

static gsize
find_transform (const IsoSelection *selection, IsoTransform transform)
{
  gsize i = 0;

  while (i < selection->transforms.len &&
         (selection->transforms.data[i].kind != transform.kind ||
          selection->transforms.data[i].subject != transform.subject))
    i++;
  return i;
}

bool
iso_selection_has_transform (const IsoSelection *selection, IsoTransform transform)
{
  return find_transform (selection, transform) < selection->transforms.len;
}

void
iso_selection_set_transform (IsoSelection *selection, IsoTransform transform, bool applied)
{
  gsize i = find_transform (selection, transform);

  if (applied && i == selection->transforms.len) {
    iso_vector_push (&selection->transforms, transform);
  } else if (!applied && i < selection->transforms.len) {
    selection->transforms.len--;
    memmove (selection->transforms.data + i, selection->transforms.data + i + 1,
             (selection->transforms.len - i) * sizeof transform);
  }
}

bool *
iso_selection_filter_subjects (const IsoSelection *selection, gsize index, gsize n_functions)
{
  IsoTransform filter = selection->transforms.data[index];

  if (!iso_transform_is_filter (filter))
    return NULL;

  g_autofree bool *subjects = g_new0 (bool, n_functions);

  subjects[filter.subject] = true;
  for (gsize i = 0; filter.group != 0 && i < selection->transforms.len; i++) {
    IsoTransform other = selection->transforms.data[i];

    if (other.kind != filter.kind || other.group != filter.group)
      continue;
    if (i < index)
      return NULL;
    subjects[other.subject] = true;
  }
  return g_steal_pointer (&subjects);
}

IsoSlice
iso_selection_spans (const IsoSelection *selection, const IsoSpanRow *row)
{
  gsize first = iso_lower_bound (row->end.data, row->end.len, selection->from);
  gsize end = iso_lower_bound (row->start.data, row->start.len, selection->to);

  if (first < end && row->end.data[first] == selection->from &&
      row->start.data[first] < selection->from)
    first++;
  return (IsoSlice){ first, selection->from < selection->to ? MAX (first, end) : first };
}
