#include "app/timeline/activity-input.h"

IsoActivityInput *
iso_activity_input_new (IsoSession *session, IsoChanges changes, IsoSelection **measured)
{
  const IsoAnalysis *analysis = iso_session_get_analysis (session);
  const bool *matches = iso_session_get_matches (session);
  g_autoptr (IsoSelection) selection = iso_selection_copy (analysis->selection);

  iso_selection_clear_range (selection);
  if (*measured != NULL && iso_selection_equal (*measured, selection) &&
      !(changes & (ISO_CHANGE_FUNCTION | ISO_CHANGE_SEARCH)))
    return NULL;
  g_clear_pointer (measured, iso_selection_free);
  *measured = g_steal_pointer (&selection);

  IsoActivityInput input = { iso_analysis_ref (analysis), iso_session_get_function (session),
                             g_memdup2 (matches,
                                        analysis->profile->functions.len * sizeof *matches) };

  return g_memdup2 (&input, sizeof input);
}

void
iso_activity_input_free (gpointer input)
{
  iso_analysis_unref (((IsoActivityInput *) input)->analysis);
  g_free (((IsoActivityInput *) input)->matches);
  g_free (input);
}
