#include "query/compare/variables.h"

#define SHOWN_ENTRY "^(\\w+=-?\\d{0,4}|OMP_\\w+=[\\w,.:{}()-]*)$"
#define RUNTIME_ENTRY "^[GK]?O?MP_"
#define SECRET_ENTRY "^[^=]*(PASS|PIN|KEY|TOKEN|SECRET|AUTH|CRED)"
#define CHECKSUM_MARK '#'
#define CHECKSUM_DIGITS 4

char *
iso_summarise_variables (const char *const *entries)
{
  GString *summary = g_string_new (NULL);

  for (; entries != NULL && *entries != NULL; entries++) {
    int name_length = (int) strcspn (*entries, "=");
    bool replaced = false;

    for (const char *const *later = entries + 1; *later != NULL; later++)
      replaced |= strncmp (*later, *entries, name_length + 1) == 0;
    if (replaced)
      continue;

    g_autofree char *checksum = g_compute_checksum_for_string (G_CHECKSUM_SHA256, *entries, -1);

    g_string_append (summary, summary->len > 0 ? " " : "");
    if (!g_regex_match_simple (RUNTIME_ENTRY, *entries, G_REGEX_RAW, 0) &&
        g_regex_match_simple (SECRET_ENTRY, *entries, G_REGEX_RAW | G_REGEX_CASELESS, 0))
      g_string_append_printf (summary, "%.*s=%c", name_length, *entries, CHECKSUM_MARK);
    else if (g_regex_match_simple (SHOWN_ENTRY, *entries, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0))
      g_string_append (summary, *entries);
    else
      g_string_append_printf (summary, "%.*s=%c%.*s", name_length, *entries, CHECKSUM_MARK,
                              CHECKSUM_DIGITS, checksum);
  }
  return g_string_free (summary, FALSE);
}

const char *
iso_profile_fact (const IsoProfile *profile, const char *label)
{
  for (gsize i = profile->facts.len; i-- > 0;) {
    if (g_str_equal (iso_profile_string (profile, profile->facts.data[i].label), label))
      return iso_profile_string (profile, profile->facts.data[i].value);
  }
  return "";
}

/* Either value may be NULL. */
static void
append_change (GString *text, const char *name, const char *before, const char *after)
{
  const char *earlier = before != NULL ? before : _ ("not set"),
             *later = after != NULL ? after : _ ("not set");

  g_string_append (text, text->len > 0 ? ", " : "");
  if (*earlier != CHECKSUM_MARK && *later != CHECKSUM_MARK)
    g_string_append_printf (text, "%s %s → %s", name, *earlier != '\0' ? earlier : "“”",
                            *later != '\0' ? later : "“”");
  else
    g_string_append_printf (text,
                            before == NULL  ? _ ("%s is set only after")
                            : after == NULL ? _ ("%s is set only before")
                                            : _ ("%s has another value"),
                            name);
}

char *
iso_describe_variable_change (const char *before, const char *after)
{
  g_auto (GStrv) earlier = g_strsplit (before, " ", -1), later = g_strsplit (after, " ", -1);
  g_autoptr (GString) text = g_string_new (NULL);

  for (int pass = 0; pass < 2; pass++) {
    for (char **entry = pass == 0 ? earlier : later; *entry != NULL; entry++) {
      g_autofree char *name = g_strndup (*entry, strcspn (*entry, "="));
      const char *old = g_environ_getenv (earlier, name), *now = g_environ_getenv (later, name);

      if (g_strcmp0 (old, now) != 0 && (pass == 0 || old == NULL))
        append_change (text, name, old, now);
    }
  }

  g_autofree char *valid = g_utf8_make_valid (text->str, -1);

  return text->len > 0 ? g_strdup_printf (_ ("The environment differs: %s."), valid) : NULL;
}

char *
iso_describe_environment_change (GStrv before, GStrv after)
{
  g_autofree char *earlier = iso_summarise_variables ((const char *const *) before);
  g_autofree char *later = iso_summarise_variables ((const char *const *) after);

  return iso_describe_variable_change (earlier, later);
}
