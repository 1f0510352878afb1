#include "config.h"

#include "app/filters/thread-choices.h"

#include "query/names.h"

#include <glib/gi18n.h>

static gint64
key_of (const IsoProfile *profile, IsoThreadId id, IsoThreadGrouping grouping)
{
  const IsoThread *thread = &profile->threads.data[id];
  gint64 name = thread->name != 0 ? thread->name : thread->process_name;
  const gint64 keys[] = {
    [ISO_THREADS_OF_RUN] = thread->run,
    [ISO_THREADS_OF_PART] = thread->part,
    [ISO_THREADS_OF_NAME] = name != 0 ? name : ISO_UNKNOWN,
    [ISO_THREADS_OF_PROCESS] = thread->pid,
    [ISO_THREADS_ONE] = id,
  };

  return keys[grouping];
}

bool
iso_thread_choice_holds (const IsoProfile *profile, const IsoThreadChoice *choice,
                         IsoThreadId thread)
{
  return key_of (profile, thread, choice->grouping) ==
         key_of (profile, choice->first, choice->grouping);
}

bool
iso_profile_has_parts (const IsoProfile *profile)
{
  for (IsoThreadId thread = 1; thread < profile->threads.len; thread++) {
    if (profile->threads.data[thread].part != profile->threads.data[0].part)
      return true;
  }
  return false;
}

char *
iso_thread_choice_title (const IsoProfile *profile, const IsoThreadChoice *choice)
{
  const IsoThread *thread = &profile->threads.data[choice->first];

  switch (choice->grouping) {
  case ISO_THREADS_ALL:
    return g_strdup (_ ("All"));
  case ISO_THREADS_OF_RUN:
    return g_strdup_printf (_ ("Run %u"), thread->run + 1);
  case ISO_THREADS_OF_PART:
    return g_strdup_printf (_ ("Part %u"), thread->part);
  case ISO_THREADS_OF_NAME:
    /* Translators: all the threads that have this name. */
    return g_strdup_printf (
        _ ("All named “%s”"),
        iso_profile_string (profile, key_of (profile, choice->first, choice->grouping)));
  case ISO_THREADS_OF_PROCESS:
    /* Translators: a process's id and its name. */
    return g_strdup_printf (_ ("Process %lld %s"), (long long) thread->pid,
                            iso_profile_string (profile, thread->process_name));
  default:
    return iso_thread_title (profile, choice->first);
  }
}

/* In the order of their first threads. */
static IsoThreadChoices
group_threads (const IsoProfile *profile, IsoThreadGrouping grouping, const IsoFigures *weights)
{
  g_auto (IsoIdMap) numbers = { 0 };
  IsoThreadChoices groups = { 0 };

  for (IsoThreadId thread = 0; thread < profile->threads.len; thread++) {
    gint64 key = key_of (profile, thread, grouping);

    if (key == ISO_UNKNOWN)
      continue;

    guint32 *number = iso_id_map_place (&numbers, key);

    if (*number == 0) {
      iso_vector_push (&groups, (IsoThreadChoice){ grouping, thread });
      *number = groups.len;
    }
    groups.data[*number - 1].n_threads++;
    groups.data[*number - 1].cost += weights != NULL ? weights[thread].self : 0;
  }
  return groups;
}

static int
compare_choices (gconstpointer left, gconstpointer right, gpointer unused)
{
  const IsoThreadChoice *a = left;
  const IsoThreadChoice *b = right;

  if (MIN (a->grouping, b->grouping) < ISO_THREADS_OF_NAME)
    return ISO_COMPARE (a->grouping, b->grouping);
  return ISO_COMPARE (b->cost, a->cost);
}

/* A group of one thread, or of all, has a row already. */
static bool
is_needed (const IsoProfile *profile, const IsoThreadChoice *choice)
{
  return choice->grouping == ISO_THREADS_ALL || choice->grouping == ISO_THREADS_ONE ||
         (choice->n_threads > 1 && choice->n_threads < profile->threads.len);
}

IsoThreadChoices
iso_thread_choices_new (const IsoProfile *profile, const IsoFigures *weights)
{
  IsoThreadChoices choices = { 0 };

  for (IsoThreadGrouping grouping = ISO_THREADS_ALL; grouping <= ISO_THREADS_ONE; grouping++) {
    IsoThreadChoices groups = group_threads (profile, grouping, weights);

    for (gsize i = 0; i < groups.len; i++) {
      if (is_needed (profile, &groups.data[i]))
        iso_vector_push (&choices, groups.data[i]);
    }
    iso_vector_free (&groups);
  }
  iso_vector_sort (&choices, compare_choices, NULL);
  return choices;
}
