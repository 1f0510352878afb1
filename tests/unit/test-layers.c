/* Checks the includes of every file under src/ against the layers of docs/architecture.md. */

#include "base/components.h"
#include "base/string-pool.h"
#include "support/programs.h"

/* A layer may include itself and those before it. */
static const char *const layers[] = {
  "collect", "base", "model", "native", "import", "query", "draw", "export", "record", "cli", "app",
};

/* Headers that fewer layers may include than their place would allow. */
static const struct {
  const char *headers;
  const char *users;
} confined[] = {
  { "^(gtk|gdk|gsk|adwaita|graphene)", "^app$" },
  { "^(elfutils/|libelf\\.h|gelf\\.h|dwarf\\.h)", "^native$" },
  { "^import/(?!load\\.h|load-entries\\.h|format\\.h|run-delays\\.h|live/|collected/)",
    "^(import|export)$" },
  { "^import/collected/", "^(import|record)$" },
  { "^collect/(?!protocol\\.h)", "^collect$" },
  { "^cli/", "^cli$" },
};

static int
rank_of (const char *path)
{
  for (int rank = 0; rank < (int) G_N_ELEMENTS (layers); rank++) {
    if (g_str_has_prefix (path, layers[rank]) && path[strlen (layers[rank])] == '/')
      return rank;
  }
  return -1;
}

static bool
may_include (const char *file, const char *header)
{
  int rank = rank_of (file);

  if (rank < 0 || rank_of (header) > rank || strstr (header, "..") != NULL)
    return false;
  for (gsize i = 0; i < G_N_ELEMENTS (confined); i++) {
    if (g_regex_match_simple (confined[i].headers, header, 0, 0) &&
        !g_regex_match_simple (confined[i].users, layers[rank], 0, 0))
      return false;
  }
  return true;
}

static void
test_rules (void)
{
  g_assert_true (may_include ("query/search.c", "model/profile.h"));
  g_assert_true (may_include ("app/window.c", "gtk/gtk.h"));
  g_assert_true (may_include ("app/window.c", "import/load.h"));

  g_assert_false (may_include ("model/profile.c", "query/names/search.h"));
  g_assert_false (may_include ("model/profile.c", "../query/search.h"));
  g_assert_false (may_include ("draw/flame.c", "gtk/gtk.h"));
  g_assert_false (may_include ("import/gmon.c", "elfutils/libdw.h"));
  g_assert_false (may_include ("app/window.c", "import/perf/header.h"));
  g_assert_false (may_include ("app/window.c", "cli/input.h"));
  g_assert_false (may_include ("elsewhere/file.c", "glib.h"));
}

/* Each match as "file:text", in the folders under src/ that a shell pattern names. */
static GStrv
find_in (const char *folders, const char *pattern)
{
  g_autofree char *script =
      g_strdup_printf ("grep -rHoP --include='*.[ch]' -e \"$0\" %s || test $? = 1", folders);
  g_autofree char *output =
      output_of ("env", "-C", test_file ("..", "src"), "sh", "-c", script, pattern);

  return g_strsplit (g_strchomp (output), "\n", -1);
}

/* The two paths' folders at the first depth where they differ. A folder's own files count as one
 * more folder inside it, so it may use its subfolders or they it, but not both. */
static bool
find_branches (const char *a, const char *b, IsoText branches[2])
{
  const char *const paths[] = { a, b };
  gsize common = 0;

  for (gsize i = 0; a[i] != '\0' && a[i] == b[i]; i++)
    common = a[i] == '/' ? i + 1 : common;
  for (int i = 0; i < 2; i++) {
    const char *slash = strchr (paths[i] + common, '/');

    branches[i] = (IsoText){ paths[i], slash != NULL ? slash : paths[i] + common };
  }
  return strchr (a + common, '/') != NULL || strchr (b + common, '/') != NULL;
}

/* The includes, given as "file:header", by which folders lead back to themselves. */
static char *
find_circles (const char *const *includes)
{
  IsoStringPool folders = { 0 };
  g_auto (IsoIds) from = { 0 }, to = { 0 }, first = { 0 }, targets = { 0 };
  GString *circles = g_string_new (NULL);

  iso_string_pool_init (&folders);
  for (gsize i = 0; includes[i] != NULL; i++) {
    g_auto (GStrv) parts = g_strsplit (includes[i], ":", 2);
    IsoText branches[2];
    bool differ = find_branches (parts[0], parts[1], branches);

    iso_vector_push (&from, differ ? iso_string_pool_intern (&folders, branches[0]) : 0);
    iso_vector_push (&to, differ ? iso_string_pool_intern (&folders, branches[1]) : 0);
  }
  for (guint32 folder = 0; folder <= folders.strings.len; folder++) {
    iso_vector_push (&first, targets.len);
    for (gsize i = 0; i < from.len; i++) {
      if (from.data[i] == folder)
        iso_vector_push (&targets, to.data[i]);
    }
  }

  g_auto (IsoComponents) components =
      iso_components_find (folders.strings.len, first.data, targets.data);

  for (gsize i = 0; i < from.len; i++) {
    if (from.data[i] != to.data[i] &&
        components.component[from.data[i]] == components.component[to.data[i]])
      g_string_append_printf (circles, "%s ", includes[i]);
  }
  iso_string_pool_clear (&folders);
  return g_string_free (circles, FALSE);
}

static void
test_circles_are_found (void)
{
  g_autofree char *one_way = find_circles (
      (const char *[]){ "a/b/x.c:a/c/y.h", "a/c/y.c:a/z.h", "a/z.c:a/w.h", "a/b/x.c:d/v.h", NULL });
  g_autofree char *round = find_circles ((const char *[]){
      "a/b/e/x.c:a/c/y.h", "a/c/y.c:a/z.h", "a/z.c:a/b/w.h", "a/b/x.c:d/v.h", NULL });

  g_assert_cmpstr (one_way, ==, "");
  g_assert_cmpstr (round, ==, "a/b/e/x.c:a/c/y.h a/c/y.c:a/z.h a/z.c:a/b/w.h ");
}

static void
test_includes_run_one_way_at_every_depth (void)
{
  g_auto (GStrv) includes = find_in ("*", "^\\s*#\\s*include\\s*\"\\K[^\"]+/[^\"]+");
  g_autofree char *circles = find_circles ((const char *const *) includes);

  g_assert_cmpuint (g_strv_length (includes), >, 1000);
  g_assert_cmpstr (circles, ==, "");
}

static void
test_no_two_types_share_a_name (void)
{
  g_auto (GStrv) types =
      find_in ("*", "(^\\} |^typedef (enum|struct) \\{.*\\} |^typedef (ISO_VECTOR \\(.*\\)|g\\w+) "
                    ")\\KIso\\w+(?=;)|^struct _?\\KIso\\w+(?= \\{)");
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GString) twice = g_string_new (NULL);

  g_assert_cmpuint (g_strv_length (types), >, 100);
  for (char **type = types; *type != NULL; type++) {
    if (!g_hash_table_add (seen, strchr (*type, ':') + 1))
      g_string_append_printf (twice, "%s ", *type);
  }
  g_assert_cmpstr (twice->str, ==, "");
}

/* The pattern is at home in the first folders, which shows that it can match. */
static void
assert_confined (const char *pattern, const char *home, const char *elsewhere)
{
  g_auto (GStrv) allowed = find_in (home, pattern), strays = find_in (elsewhere, pattern);
  g_autofree char *list = g_strjoinv (" ", strays);

  g_assert_nonnull (allowed[0]);
  g_assert_cmpstr (list, ==, "");
}

static void
test_only_readers_know_the_names_of_events_and_tools (void)
{
  assert_confined (
      "^(?!\\s*/?\\*)(?:(?!/"
      "\\*).)*\\K\"(Ir|Dr|CEst|LLm|cpu-clock|task-clock|(cpu-)?cycles|cache-references|branch-"
      "instructions|perf-data|perf-script|callgrind|cachegrind|gprof|opencv-trace)[:\"]",
      "import", "model query draw");
}

static void
test_only_values_carry_scales_and_marks (void)
{
  assert_confined ("(metric|\\])(->|\\.)scale\\b|(analysis|baseline|path)->(all_)?estimated|("
                   "figures|before)(->|\\.)estimated|\"≈(?!:)",
                   "query",
                   "draw cli app export/report* export/changes* export/table* export/annotated*");
}

static void
test_sources (void)
{
  g_auto (GStrv) lines = find_in ("*", "^\\s*#\\s*include\\s*[<\"]\\K[^>\"]+");
  g_autoptr (GString) offences = g_string_new (NULL);

  for (char **line = lines; *line != NULL; line++) {
    g_auto (GStrv) parts = g_strsplit (*line, ":", 2);

    if (!may_include (parts[0], parts[1]))
      g_string_append_printf (offences, "%s includes %s; ", parts[0], parts[1]);
  }
  g_assert_cmpstr (offences->str, ==, "");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/layers/rules", test_rules);
  g_test_add_func ("/layers/sources", test_sources);
  g_test_add_func ("/layers/circles-are-found", test_circles_are_found);
  g_test_add_func ("/layers/includes-run-one-way-at-every-depth",
                   test_includes_run_one_way_at_every_depth);
  g_test_add_func ("/layers/no-two-types-share-a-name", test_no_two_types_share_a_name);
  g_test_add_func ("/layers/only-readers-know-the-names-of-events-and-tools",
                   test_only_readers_know_the_names_of_events_and_tools);
  g_test_add_func ("/layers/only-values-carry-scales-and-marks",
                   test_only_values_carry_scales_and_marks);
  return g_test_run ();
}
