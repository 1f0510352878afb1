#include "support/findings.h"

IsoFindings *
findings_of (const IsoProfile *profile)
{
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autoptr (IsoSourceFinder) finder = iso_source_finder_new (profile, NULL);

  return iso_findings_new (analysis, finder, NULL);
}

char *
list_findings (const IsoProfile *profile)
{
  g_autoptr (IsoFindings) findings = findings_of (profile);
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < findings->items.len; i++) {
    const IsoFinding *finding = &findings->items.data[i];

    g_string_append_printf (text, "%s %.2f %u\n", iso_finding_kind_name (finding->kind),
                            iso_value_middle (finding->share), finding->line);
  }
  return g_string_free (text, FALSE);
}

void
add_samples (GString *script, const char *event, int period, int tid, int from, int to,
             const char *frames)
{
  for (int time = from; time < to; time++)
    g_string_append_printf (script, "app 1/%d %d.%03d000: %d %s:\n%s\n", tid, 1 + time / 1000,
                            time % 1000, period, event, frames);
}
