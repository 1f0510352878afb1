#include "query/core/selection.h"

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

  *copy = (IsoSelection){ selection->metric,
                          selection->from,
                          selection->to,
                          .ownership = g_strdupv (selection->ownership),
                          .region = g_strdup (selection->region),
                          .lengths = selection->lengths,
                          .no_join = selection->no_join,
                          .by_region = selection->by_region,
                          .shown = selection->shown };
  for (gsize i = 0; i < selection->instances.len; i++)
    iso_vector_push (&copy->instances, selection->instances.data[i]);
  for (gsize i = 0; i < selection->hidden_threads.len; i++)
    iso_vector_push (&copy->hidden_threads, selection->hidden_threads.data[i]);
  for (gsize i = 0; i < selection->hidden_runs.len; i++)
    iso_vector_push (&copy->hidden_runs, selection->hidden_runs.data[i]);
  for (gsize i = 0; i < selection->transforms.len; i++)
    iso_vector_push (&copy->transforms, selection->transforms.data[i]);
  return copy;
}

void
iso_selection_free (IsoSelection *selection)
{
  iso_vector_free (&selection->hidden_threads);
  iso_vector_free (&selection->hidden_runs);
  iso_vector_free (&selection->transforms);
  g_strfreev (selection->ownership);
  g_free (selection->region);
  iso_vector_free (&selection->instances);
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

static bool
same_ids (const IsoIds *a, const IsoIds *b)
{
  return a->len == b->len &&
         (a->len == 0 || memcmp (a->data, b->data, a->len * sizeof *a->data) == 0);
}

bool
iso_selection_same_samples (const IsoSelection *a, const IsoSelection *b)
{
  return a->metric == b->metric && a->from == b->from && a->to == b->to &&
         same_ids (&a->hidden_threads, &b->hidden_threads) &&
         same_ids (&a->hidden_runs, &b->hidden_runs) && iso_selection_same_region (a, b);
}

bool
iso_selection_equal (const IsoSelection *a, const IsoSelection *b)
{
  return iso_selection_same_samples (a, b) && a->no_join == b->no_join &&
         a->by_region == b->by_region && a->shown == b->shown &&
         iso_selection_same_transforms (a, b, true) &&
         iso_selection_same_transforms (a, b, false) && iso_selection_same_ownership (a, b);
}

bool
iso_selection_is_partial (const IsoSelection *selection)
{
  return iso_selection_has_range (selection) || selection->hidden_threads.len > 0 ||
         selection->hidden_runs.len > 0 || selection->region != NULL ||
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
compare_ids (const void *a, const void *b)
{
  return ISO_COMPARE (*(const guint32 *) a, *(const guint32 *) b);
}

static bool
holds (const IsoIds *set, guint32 id)
{
  return set->len > 0 && bsearch (&id, set->data, set->len, sizeof id, compare_ids) != NULL;
}

static void
set_member (IsoIds *set, guint32 id, bool member)
{
  gsize after = set->len;

  if (member == holds (set, id))
    return;
  while (after > 0 && set->data[after - 1] > id)
    after--;

  gsize tail = (set->len - after) * sizeof id;

  if (member) {
    iso_vector_push (set, id);
    memmove (set->data + after + 1, set->data + after, tail);
    set->data[after] = id;
  } else {
    memmove (set->data + after - 1, set->data + after, tail);
    set->len--;
  }
}

void
iso_selection_set_region (IsoSelection *selection, const char *region)
{
  char *copy = g_strdup (region);

  g_free (selection->region);
  selection->region = copy;
  selection->instances.len = 0;
  selection->lengths = (IsoLengthChoice){ 0 };
}

bool
iso_selection_same_region (const IsoSelection *a, const IsoSelection *b)
{
  return g_strcmp0 (a->region, b->region) == 0 && same_ids (&a->instances, &b->instances) &&
         a->lengths.from == b->lengths.from && a->lengths.to == b->lengths.to &&
         a->lengths.slow == b->lengths.slow;
}

bool
iso_selection_picks_instances (const IsoSelection *selection)
{
  return selection->instances.len > 0 || iso_selection_picks_by_length (selection);
}

bool
iso_selection_picks_by_length (const IsoSelection *selection)
{
  return selection->lengths.slow || selection->lengths.to > 0;
}

bool
iso_selection_has_instance (const IsoSelection *selection, guint32 number)
{
  return selection->instances.len == 0 || holds (&selection->instances, number);
}

void
iso_selection_add_instance (IsoSelection *selection, guint32 number)
{
  set_member (&selection->instances, number, true);
}

bool
iso_selection_shows_thread (const IsoSelection *selection, IsoThreadId thread)
{
  return !holds (&selection->hidden_threads, thread);
}

void
iso_selection_show_thread (IsoSelection *selection, IsoThreadId thread, bool shown)
{
  set_member (&selection->hidden_threads, thread, !shown);
}

void
iso_selection_show_roles (IsoSelection *selection, const IsoProfile *profile, bool *chosen,
                          bool shown, bool alone)
{
  const IsoThread *threads = profile->threads.data;
  IsoIds hidden = { 0 };

  for (IsoThreadId id = 0; id < profile->threads.len; id++)
    chosen[threads[id].role] |= chosen[id];
  for (IsoThreadId id = 0; id < profile->threads.len; id++) {
    chosen[id] = chosen[threads[id].role];
    if (chosen[id] ? !shown : alone || !iso_selection_shows_thread (selection, id))
      iso_vector_push (&hidden, id);
  }
  iso_vector_free (&selection->hidden_threads);
  selection->hidden_threads = hidden;
}

bool
iso_selection_shows_run (const IsoSelection *selection, IsoRunId run)
{
  return !holds (&selection->hidden_runs, run);
}

void
iso_selection_show_run (IsoSelection *selection, IsoRunId run, bool shown)
{
  set_member (&selection->hidden_runs, run, !shown);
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

IsoIndexRange
iso_selection_spans (const IsoSelection *selection, const IsoSpanRow *row)
{
  gsize first = iso_lower_bound (row->end.data, row->end.len, selection->from);
  gsize end = iso_lower_bound (row->start.data, row->start.len, selection->to);

  if (first < end && row->end.data[first] == selection->from &&
      row->start.data[first] < selection->from)
    first++;
  return (IsoIndexRange){ first, selection->from < selection->to ? MAX (first, end) : first };
}
