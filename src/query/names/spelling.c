#include "query/names/spelling.h"

#include "query/names/names.h"

typedef enum { ADDITIONS, PLACES, DIALECT, FILLING, N_PATTERNS } Pattern;

/* None looks at a character more than a few times, however long and odd the name. An OpenMP body is
 * no copy of its function, and keeps the mark by which it is later joined to that. */
static const char *const patterns[] = {
  [ADDITIONS] = " \\[or .*+| \\[clone (?!\\._?omp_)[\\w.]++\\]|\\[abi:\\w+\\]|::h[0-9a-f]{16}$|"
                "@@?[A-Z][A-Z_]*[0-9.]*$|"
                "(\\.(isra|constprop|part|cold|lto_priv|llvm|__uniq|specialized)\\.\\d+|"
                "\\.cold|\\.localalias)++(*SKIP)$",
  [PLACES] = "(?<![^\\s(])/[^\\s:()]*/|:\\d+",
  /* What a compiler's pretty function and a demangler write differently. */
  [DIALECT] = " \\[(with )?\\w+ = .*|\\(anonymous namespace\\)::|\\{anonymous\\}::",
  [FILLING] = " |<…>",
};

static char *
without (Pattern pattern, const char *name)
{
  static GRegex *regexes[N_PATTERNS];

  /* As UTF-8, the whole name would be validated again for each match. */
  if (g_once_init_enter (&regexes[pattern]))
    g_once_init_leave (&regexes[pattern], g_regex_new (patterns[pattern], G_REGEX_RAW, 0, NULL));

  char *rest = g_regex_replace_literal (regexes[pattern], name, -1, 0, "", 0, NULL);

  if (rest != NULL && *rest != '\0')
    return rest;
  g_free (rest);
  return g_strdup (name);
}

static char *
without_additions (const char *name)
{
  return strpbrk (name, ".@[") != NULL || strstr (name, "::h") != NULL ? without (ADDITIONS, name)
                                                                       : g_strdup (name);
}

int
iso_name_count_arguments (const char *name)
{
  g_autofree char *exact = without_additions (name);
  g_autofree char *plain = without (DIALECT, exact);
  g_autofree char *whole = iso_name_shorten (plain, ISO_NAME_NO_RETURN_TYPE);
  g_autofree char *bare = iso_name_shorten (plain, ISO_NAME_NO_ARGUMENTS);
  int depth = 0, count = 1;

  if (!g_str_has_prefix (whole, bare) || whole[strlen (bare)] != '(')
    return -1;

  const char *list = whole + strlen (bare);

  if (g_str_has_prefix (list, "()") || g_str_has_prefix (list, "(void)"))
    return 0;
  for (; *list != '\0'; list++) {
    depth += (strchr ("(<[{", *list) != NULL) - (strchr (")>]}", *list) != NULL);
    count += *list == ',' && depth == 1;
  }
  return count;
}

char *
iso_name_respell (const char *name, IsoSpelling spelling)
{
  g_autofree char *exact = without_additions (name);

  if (spelling == ISO_SPELLING_EXACT)
    return g_steal_pointer (&exact);

  g_autofree char *placeless = without (PLACES, exact);

  if (spelling == ISO_SPELLING_NO_PLACES)
    return g_steal_pointer (&placeless);

  g_autofree char *plain = without (DIALECT, placeless);
  g_autofree char *shortened = iso_name_shorten (
      plain, spelling == ISO_SPELLING_NO_TEMPLATES ? ISO_NAME_NO_TEMPLATES : ISO_NAME_NO_ARGUMENTS);
  g_autofree char *bare = without (FILLING, shortened);

  if (spelling == ISO_SPELLING_N_ARGUMENTS)
    return g_strdup_printf ("%s/%d", bare, iso_name_count_arguments (name));
  return g_steal_pointer (&bare);
}
