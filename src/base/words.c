#include "base/words.h"

#include <stdbool.h>
#include <string.h>

char *
iso_quote_words (const char *const *words)
{
  static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./:=@_";
  GString *line = g_string_new (NULL);

  for (; words != NULL && *words != NULL; words++) {
    bool bare = **words != '\0' && (*words)[strspn (*words, plain)] == '\0';
    g_autofree char *quoted = bare ? g_strdup (*words) : g_shell_quote (*words);

    g_string_append_printf (line, "%s%s", line->len > 0 ? " " : "", quoted);
  }
  return g_string_free (line, FALSE);
}
