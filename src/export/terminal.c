#include "export/terminal.h"

void
iso_terminal_append (GString *out, const char *text)
{
  for (; *text != '\0'; text = g_utf8_next_char (text)) {
    gunichar character = g_utf8_get_char (text);

    g_string_append_unichar (out, character == '\t'               ? ' '
                                  : g_unichar_iscntrl (character) ? 0xfffd
                                                                  : character);
  }
}

void
iso_terminal_append_padded (GString *out, const char *text, int width)
{
  int padding = MAX (0, ABS (width) - (int) g_utf8_strlen (text, -1));

  g_string_append_printf (out, "%*s", width > 0 ? padding : 0, "");
  iso_terminal_append (out, text);
  g_string_append_printf (out, "%*s", width < 0 ? padding : 0, "");
}
