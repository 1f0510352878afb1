#include "import/bad-lines.h"

#include <glib/gi18n.h>

void
iso_bad_lines_report (const IsoBadLines *bad, IsoBuilder *builder, const char *file)
{
  if (bad->count == 0)
    return;

  g_autofree char *message = g_strdup_printf (
      ngettext ("%1$llu line can’t be read and was left out: line %2$llu",
                "%1$llu lines can’t be read and were left out, starting at line %2$llu",
                bad->count),
      (unsigned long long) bad->count, (unsigned long long) bad->first);

  iso_builder_add_problem (builder, -1,
                           _ ("If the file was cut off or mixed with other output, write it again"),
                           "%s%s%s", file != NULL ? file : "", file != NULL ? ": " : "", message);
}
