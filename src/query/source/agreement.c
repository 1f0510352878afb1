#include "query/source/agreement.h"

#include "native/line-table.h"

/* A "#line" directive can put a few costs anywhere. */
#define MAX_STRAY_SHARE 0.1

IsoRecordedLines
iso_recorded_lines_new (const IsoProfile *profile)
{
  g_auto (IsoIdMap) seen = { 0 };
  IsoRecordedLines lines = { 0 };

  iso_vector_extend (&lines, profile->files.len);
  for (gsize i = 1; i < profile->frames.len; i++) {
    const IsoFrame *frame = &profile->frames.data[i];

    if (frame->line == 0)
      continue;

    guint32 *listed = iso_id_map_place (&seen, iso_pair (frame->file, frame->line));

    if (!*listed)
      iso_vector_push (&lines.data[frame->file], frame->line);
    *listed = true;
  }
  return lines;
}

void
iso_recorded_lines_clear (IsoRecordedLines *lines)
{
  for (gsize i = 0; i < lines->len; i++)
    iso_vector_free (&lines->data[i]);
  iso_vector_free (lines);
}

/* Interpreters give a script's own start the first line, and its end the last or the one after. */
static bool
can_have_cost (const IsoSourceText *text, guint32 number)
{
  if (number == 1 || number >= text->lines.len)
    return number <= text->lines.len + 1;

  const char *line = iso_source_text_line (text, number);

  line += strspn (line, " \t");
  return *line != '\0' && !g_str_has_prefix (line, "//");
}

bool
iso_text_agrees (const IsoSourceText *text, const IsoIds *lines)
{
  gsize n_strays = 0;

  for (gsize i = 0; i < lines->len; i++)
    n_strays += !can_have_cost (text, lines->data[i]);
  return (double) n_strays <= MAX_STRAY_SHARE * (double) lines->len;
}

bool
iso_binary_agrees (IsoBinary *binary, const IsoProfile *profile, IsoModuleId module,
                   const bool *files, bool by_address)
{
  g_autofree bool *claimed = g_new0 (bool, profile->frames.len);
  ISO_AUTO_VECTOR (IsoLineClaim) claims = { 0 };

  for (gsize i = 0; i < profile->arc_sets.len; i++) {
    const IsoIds *frames = &profile->arc_sets.data[i]->frames;

    for (gsize row = 0; row < frames->len; row++)
      claimed[frames->data[row]] = true;
  }
  for (gsize i = 1; i < profile->frames.len; i++) {
    const IsoFrame *frame = &profile->frames.data[i];

    if (claimed[i] && frame->line != 0 && files[frame->file] &&
        !profile->files.data[frame->file].earlier &&
        profile->functions.data[frame->function].module == module)
      iso_vector_push (&claims,
                       (IsoLineClaim){ by_address ? frame->address : 0,
                                       iso_file_path (profile, frame->file), frame->line });
  }
  return !iso_line_table_contradicts (binary, claims.data, claims.len);
}
