#include "app/state/waiting-filters.h"

#include "query/names/names.h"

IsoWaitingFilters
iso_waiting_filters_copy (const IsoWaitingFilters *self)
{
  IsoWaitingFilters copy = { 0 };

  for (gsize i = 0; i < self->filters.len; i++)
    iso_vector_push (&copy.filters, self->filters.data[i]);
  for (gsize i = 0; i < self->in_force.len; i++)
    iso_vector_push (&copy.in_force, self->in_force.data[i]);
  return copy;
}

void
iso_waiting_filters_clear (IsoWaitingFilters *self)
{
  iso_vector_free (&self->filters);
  iso_vector_free (&self->in_force);
}

static const char *
name_of (const IsoProfile *profile, IsoTransform transform)
{
  return iso_acts_on_module (transform)
             ? iso_path_last_part (iso_module_path (profile, transform.subject))
             : iso_function_name (profile, transform.subject);
}

static IsoWaitingFilter
describe (const IsoProfile *profile, IsoTransform transform)
{
  IsoFunction function = iso_acts_on_module (transform)
                             ? (IsoFunction){ .module = transform.subject }
                             : profile->functions.data[transform.subject];

  return (IsoWaitingFilter){ transform, g_intern_string (name_of (profile, transform)),
                             g_intern_string (iso_file_path (profile, function.file)),
                             g_intern_string (iso_module_path (profile, function.module)) };
}

/* Among namesakes, the file decides, and then the module. Returns 0 unless one fits best. */
static guint32
find_subject (const IsoProfile *profile, const IsoWaitingFilter *filter)
{
  IsoTransform candidate = filter->transform;
  gsize n = iso_acts_on_module (candidate) ? profile->modules.len : profile->functions.len;
  guint32 best = 0;
  int best_fit = -1;

  for (candidate.subject = 1; candidate.subject < n; candidate.subject++) {
    if (!g_str_equal (name_of (profile, candidate), filter->name))
      continue;

    IsoWaitingFilter found = describe (profile, candidate);
    int fit = 2 * (found.file == filter->file) + (found.module == filter->module);

    if (fit >= best_fit)
      best = fit > best_fit ? candidate.subject : 0;
    best_fit = MAX (best_fit, fit);
  }
  return best;
}

static void
restore (IsoWaitingFilters *self, const IsoProfile *profile, IsoSelection *selection)
{
  gsize n_left = 0;

  for (gsize i = 0; i < self->filters.len; i++) {
    IsoWaitingFilter filter = self->filters.data[i];

    filter.transform.subject = find_subject (profile, &filter);
    if (filter.transform.subject != 0)
      iso_selection_set_transform (selection, filter.transform, true);
    else
      self->filters.data[n_left++] = filter;
  }
  self->filters.len = n_left;
}

static void
set_aside (IsoWaitingFilters *self, const IsoRenumbering *renumbering, IsoSelection *selection)
{
  for (gsize i = selection->transforms.len; i-- > 0;) {
    IsoTransform transform = selection->transforms.data[i];

    if (transform.subject != 0 && iso_renumber_subject (renumbering, transform) == 0) {
      iso_vector_push (&self->filters, describe (renumbering->from, transform));
      iso_selection_set_transform (selection, transform, false);
    }
  }
}

static bool
user_chose_others (const IsoWaitingFilters *self, const IsoSelection *selection)
{
  gsize n = self->in_force.len;

  return n != selection->transforms.len ||
         (n > 0 &&
          memcmp (self->in_force.data, selection->transforms.data, n * sizeof (IsoTransform)) != 0);
}

bool
iso_waiting_filters_carry_over (IsoWaitingFilters *self, const IsoRenumbering *renumbering,
                                IsoSelection *selection, bool snapshot)
{
  if (user_chose_others (self, selection))
    self->filters.len = 0;
  if (snapshot)
    set_aside (self, renumbering, selection);

  bool whole = iso_renumber_selection (renumbering, selection);

  restore (self, renumbering->to, selection);
  if (!snapshot) {
    whole &= self->filters.len == 0;
    self->filters.len = 0;
  }
  self->in_force.len = 0;
  for (gsize i = 0; i < selection->transforms.len; i++)
    iso_vector_push (&self->in_force, selection->transforms.data[i]);
  return whole;
}
