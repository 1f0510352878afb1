#pragma once

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* What readers call a function whose name they don't know. */

/* "libz.so.1+0x2f40" or "0x7f3c": one function, known by where it is. */
static inline bool
iso_name_is_address (const char *name)
{
  return g_str_has_prefix (name, "0x") || strstr (name, "+0x") != NULL;
}

/* That, or "[unknown]", "[libz.so.1]" and the like, which may stand for many functions. */
static inline bool
iso_name_is_stand_in (const char *name)
{
  return name[0] == '[' || iso_name_is_address (name);
}
