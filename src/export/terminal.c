#include "export/terminal.h"

void
iso_terminal_append (GString *out, const char *text)
{
  const char *kept = text;

  for (; *text != '\0'; text = g_utf8_next_char (text)) {
    if (g_ascii_isprint (*text) || !g_unichar_iscntrl (g_utf8_get_char (text)))
      continue;
    g_string_append_len (out, kept, text - kept);
    g_string_append (out, *text == '\t' ? " " : "\uFFFD");
    kept = g_utf8_next_char (text);
  }
  g_string_append_len (out, kept, text - kept);
}

void
iso_terminal_append_padded (GString *out, const char *text, int width)
{
  int padding = MAX (0, ABS (width) - (int) g_utf8_strlen (text, -1));

  for (; width > 0 && padding > 0; padding--)
    g_string_append_c (out, ' ');
  iso_terminal_append (out, text);
  for (; padding > 0; padding--)
    g_string_append_c (out, ' ');
}
