#pragma once

#include "model/profile.h"

/* Numbers summed by name, for comparing a whole profile with another tool's listing. */
typedef GHashTable NameSums;

NameSums *name_sums_new (void);
void name_sums_add (NameSums *sums, const char *name, gint64 number);

/* A name that is missing counts as 0. Something must be expected. */
void assert_name_sums (NameSums *actual, NameSums *expected);

void assert_self_costs (const IsoProfile *profile, const char *metric, NameSums *expected);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (NameSums, g_hash_table_unref)
