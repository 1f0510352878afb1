#pragma once

#include "model/profile.h"

#include <glib/gi18n.h>

/* The environment variables that a user set for a run, never those that it inherited. A profile
 * keeps them as a fact. */

#define ISO_FACT_VARIABLES N_ ("Variables set")
#define ISO_FACT_BASELINE_VARIABLES N_ ("Variables set for the baseline")

/* "OMP_NUM_THREADS=2 TOKEN=#3fa1" for NAME=VALUE entries, which may be NULL. A value could be a
 * secret, so unless it is a small number or OpenMP's, only a short checksum of it stands there. A
 * name that suggests a secret has not even that, so a change of its value goes unseen. */
char *iso_summarise_variables (const char *const *entries);

/* The fact with this label; "" if the profile has none. */
const char *iso_profile_fact (const IsoProfile *profile, const char *label);

/* A sentence that names the variables in which two summaries differ; NULL if there are none. */
char *iso_describe_variable_change (const char *before, const char *after);

/* The same for two lists of NAME=VALUE. */
char *iso_describe_environment_change (GStrv before, GStrv after);
