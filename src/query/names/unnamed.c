#include "query/names/unnamed.h"

#include "model/nameless.h"

bool
iso_function_is_unnamed (const IsoProfile *profile, IsoFunctionId function)
{
  return iso_name_is_address (iso_function_name (profile, function));
}

char *
iso_unnamed_without_version (const char *name)
{
  const char *offset = g_strrstr (name, "+0x");
  const char *suffix = offset != NULL ? g_strstr_len (name, offset - name, ".so") : NULL;

  return suffix != NULL ? g_strdup_printf ("%.*s%s", (int) (suffix - name), name, offset) : NULL;
}
