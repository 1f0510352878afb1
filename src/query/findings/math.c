#include "query/findings/purpose-cost.h"

static const char *
choose_advice (const char *name, bool unoptimized)
{
  if (unoptimized && g_regex_match_simple ("^(pow|sqrt)[fl]?$", name, G_REGEX_RAW, 0))
    return _ ("Compile with -O2 first: this line is built without optimisation, where even "
              "pow(x, 2) and sqrt(x) are calls.");
  if (g_str_has_prefix (name, "pow"))
    return _ ("For a small whole exponent, multiply instead: x * x. Otherwise "
              "work each result out once, outside the loop or in a table.");
  return _ ("Work each result out once, outside the loop or in a table, or use "
            "the float form of the function where that is exact enough.");
}

void
iso_find_math (IsoInquiry *inquiry)
{
  IsoPurposeCost cost = iso_purpose_cost (inquiry, ISO_PURPOSE_MATH);

  if (!iso_purpose_cost_matters (inquiry, &cost, ISO_LEAST_SHARE))
    return;

  g_autofree char *name = iso_finding_name_of (inquiry, cost.activity.culprit);

  iso_report_purpose (
      inquiry, ISO_FINDING_MATH, &cost, _ ("%s is in the maths library."),
      choose_advice (name, inquiry->work->profile->frames.data[cost.activity.frame].unoptimized));
}
