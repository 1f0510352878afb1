#include "query/lambdas.h"

#include "query/analysis.h"
#include "query/spelling.h"

#include <float.h>

#define MARK "{lambda:"

/* Trying each shift takes the cube of this. */
#define MAX_SHIFTED 32

typedef struct {
  IsoStringId name;   /* without lines */
  IsoModuleId module; /* this and the file are the base's */
  IsoFileId file;
} Family;

typedef struct {
  Family family;
  bool is_other;
  guint32 line; /* of the first lambda in its name */
  IsoFunctionId function;
  const char *name;
  double cost;
} Lambda;

typedef ISO_VECTOR (Lambda) Lambdas;

static bool
is_same_build (const IsoMatchSide *side, const IsoMatchSide *opposite, IsoModuleId module)
{
  const char *id = iso_profile_string (side->profile, side->profile->modules.data[module].build_id);
  IsoStringId other_id = opposite->profile->modules.data[side->module_partner[module]].build_id;

  return *id != '\0' && g_str_equal (id, iso_profile_string (opposite->profile, other_id));
}

static IsoAnalysis *
analyse_whole (const IsoProfile *profile)
{
  g_autoptr (IsoSelection) selection = iso_selection_new (profile);

  return iso_analysis_new (profile, selection, NULL);
}

static void
gather (Lambdas *lambdas, IsoStringPool *names, const IsoMatching *matching, bool is_other)
{
  const IsoMatchSide *side = is_other ? &matching->other : &matching->base;
  const IsoMatchSide *opposite = is_other ? &matching->base : &matching->other;
  g_autoptr (IsoAnalysis) analysis = NULL;

  for (IsoFunctionId id = 1; id < side->profile->functions.len; id++) {
    const IsoFunction *function = &side->profile->functions.data[id];
    const char *name = iso_function_name (side->profile, id), *mark = strstr (name, MARK);

    if (mark == NULL || side->leader[id] != id || is_same_build (side, opposite, function->module))
      continue;

    g_autofree char *placeless = iso_name_respell (name, ISO_SPELLING_NO_PLACES);
    Family family = { iso_string_pool_intern (names, iso_text (placeless)),
                      is_other ? side->module_partner[function->module] : function->module,
                      is_other ? side->file_partner[function->file] : function->file };

    if (analysis == NULL)
      analysis = analyse_whole (side->profile);
    iso_vector_push (
        lambdas,
        (Lambda){ family, is_other, g_ascii_strtoull (mark + strlen (MARK), NULL, 10), id, name,
                  (double) analysis->functions[id].total / (double) analysis->metric->divisor });
  }
}

static int
compare_lambdas (gconstpointer a, gconstpointer b, gpointer unused)
{
  const Lambda *x = a, *y = b;
  int order = memcmp (&x->family, &y->family, sizeof x->family);

  if (order != 0)
    return order;
  return x->is_other != y->is_other ? ISO_COMPARE (x->is_other, y->is_other)
                                    : strverscmp (x->name, y->name);
}

/* One family, each side by line. */
typedef struct {
  const Lambda *base;
  gsize n_base;
  const Lambda *other;
  gsize n_other;
} Group;

/* Pairs them unless `matching` is NULL, and returns how much their costs speak for that. */
static double
pair (IsoMatching *matching, const Lambda *base, const Lambda *other)
{
  double low = MIN (base->cost, other->cost), high = MAX (base->cost, other->cost);

  if (matching != NULL) {
    matching->base.function_partner[base->function] = other->function;
    matching->other.function_partner[other->function] = base->function;
  }
  return low > 0 ? low * low / high : 0;
}

static double
pair_in_order (IsoMatching *matching, Group group)
{
  double likeness = 0;

  for (gsize i = 0; i < group.n_base && group.n_base == group.n_other; i++)
    likeness += pair (matching, &group.base[i], &group.other[i]);
  return likeness;
}

static double
pair_shifted (IsoMatching *matching, Group group, gint64 shift)
{
  double likeness = 0;

  for (gsize i = 0, j = 0; i < group.n_base && j < group.n_other;) {
    gint64 gap = group.other[j].line - (group.base[i].line + shift);

    if (gap == 0)
      likeness += pair (matching, &group.base[i], &group.other[j]);
    i += gap >= 0;
    j += gap <= 0;
  }
  return likeness;
}

/* Whether each name of the side with fewer is also on the other. */
static bool
stayed_in_place (Group group)
{
  gsize n = 0;

  for (gsize i = 0, j = 0; i < group.n_base && j < group.n_other;) {
    int order = strverscmp (group.base[i].name, group.other[j].name);

    n += order == 0;
    i += order <= 0;
    j += order >= 0;
  }
  return n == MIN (group.n_base, group.n_other);
}

/* Lines alone don't tell an edit from a lambda that wasn't sampled, so costs choose. Those that
 * stay single here are paired by their names. */
static void
pair_group (IsoMatching *matching, Group group)
{
  double best = pair_shifted (NULL, group, 0);
  gint64 best_shift = 0;

  if (stayed_in_place (group))
    return;
  for (gsize i = 0; i < group.n_base && MAX (group.n_base, group.n_other) <= MAX_SHIFTED; i++) {
    for (gsize j = 0; j < group.n_other; j++) {
      gint64 shift = (gint64) group.other[j].line - group.base[i].line;
      double likeness = pair_shifted (NULL, group, shift);

      best_shift = likeness > best ? shift : best_shift;
      best = MAX (best, likeness);
    }
  }
  if (pair_in_order (NULL, group) >= MAX (best, DBL_MIN))
    pair_in_order (matching, group);
  else if (best_shift != 0)
    pair_shifted (matching, group, best_shift);
}

void
iso_match_lambdas (IsoMatching *matching)
{
  Lambdas lambdas = { 0 };
  IsoStringPool names;

  iso_string_pool_init (&names);
  gather (&lambdas, &names, matching, false);
  gather (&lambdas, &names, matching, true);
  iso_vector_sort (&lambdas, compare_lambdas, NULL);
  for (gsize first = 0, end = 0; first < lambdas.len; first = end) {
    const Lambda *group = &lambdas.data[first];
    gsize n_base = 0;

    for (; end < lambdas.len &&
           memcmp (&lambdas.data[end].family, &group->family, sizeof (Family)) == 0;
         end++)
      n_base += !lambdas.data[end].is_other;
    pair_group (matching, (Group){ group, n_base, group + n_base, end - first - n_base });
  }
  iso_vector_free (&lambdas);
  iso_string_pool_clear (&names);
}
