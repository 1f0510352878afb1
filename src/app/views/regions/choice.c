#include "app/views/regions/choice.h"

static int
compare_numbers (gconstpointer a, gconstpointer b, gpointer unused)
{
  return ISO_COMPARE (*(const guint32 *) a, *(const guint32 *) b);
}

void
iso_choose_instances (IsoSession *session, const char *region, IsoIds *numbers)
{
  g_autoptr (IsoSelection) selection = iso_selection_copy (iso_session_get_selection (session));

  iso_selection_set_region (selection, region);
  iso_vector_sort (numbers, compare_numbers, NULL);
  for (gsize i = 0; i < numbers->len; i++)
    iso_selection_add_instance (selection, numbers->data[i]);
  iso_session_set_selection (session, selection);
}

void
iso_choose_instances_by_length (IsoSession *session, const IsoInstances *instances,
                                IsoLengthChoice choice)
{
  g_autoptr (IsoSelection) selection = iso_selection_copy (iso_session_get_selection (session));
  gsize i = 0;

  iso_selection_set_region (selection, instances->region);
  selection->lengths = choice;
  while (i < instances->spans.len &&
         !iso_instance_is_chosen (instances, &instances->spans.data[i], selection))
    i++;
  if (i < instances->spans.len)
    iso_session_set_selection (session, selection);
}

bool
iso_some_instances_are_chosen (IsoSession *session, const IsoInstances *instances)
{
  const IsoSelection *selection = iso_session_get_selection (session);

  return iso_selection_picks_instances (selection) &&
         g_str_equal (selection->region, instances->region);
}
