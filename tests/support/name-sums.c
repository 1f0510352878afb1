#include "support/name-sums.h"

#include "support/profiles.h"

NameSums *
name_sums_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

static gint64
sum_of (NameSums *sums, const char *name)
{
  const gint64 *sum = g_hash_table_lookup (sums, name);

  return sum != NULL ? *sum : 0;
}

void
name_sums_add (NameSums *sums, const char *name, gint64 number)
{
  number += sum_of (sums, name);
  g_hash_table_insert (sums, g_strdup (name), g_memdup2 (&number, sizeof number));
}

void
assert_name_sums (NameSums *actual, NameSums *expected)
{
  NameSums *sides[] = { actual, expected };

  g_assert_cmpuint (g_hash_table_size (expected), >, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (sides); i++) {
    GHashTableIter iter;
    gpointer name;

    for (g_hash_table_iter_init (&iter, sides[i]); g_hash_table_iter_next (&iter, &name, NULL);) {
      if (sum_of (actual, name) != sum_of (expected, name))
        g_error ("%s has %" G_GINT64_FORMAT ", not %" G_GINT64_FORMAT, (const char *) name,
                 sum_of (actual, name), sum_of (expected, name));
    }
  }
}

void
assert_self_costs (const IsoProfile *profile, const char *metric, NameSums *expected)
{
  g_autoptr (IsoAnalysis) analysis = analyse (profile, metric);
  g_autoptr (NameSums) actual = name_sums_new ();

  for (IsoFunctionId id = 1; id < profile->functions.len; id++)
    name_sums_add (actual, iso_function_name (profile, id), analysis->functions[id].self);
  assert_name_sums (actual, expected);
}
