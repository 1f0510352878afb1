/* Installs into the scratch folder, and lets the desktop's own tools read the result. */

#include "config.h"

#include "support/programs.h"

#include <gio/gio.h>

#define DESKTOP_ENTRY APPLICATION_ID ".desktop"

static void
install (void)
{
  g_autofree char *build = g_test_build_filename (G_TEST_BUILT, "..", NULL);
  g_autofree char *root = g_canonicalize_filename ("root", NULL);
  g_autofree char *package_folder = g_build_filename (root, PKGDATADIR, NULL);
  g_autofree char *data_folder = g_path_get_dirname (package_folder);

  must_run ("meson", "install", "--no-rebuild", "--destdir", root, "-C", build);
  g_assert_no_errno (symlink (data_folder, "share"));
  must_run ("update-mime-database", "share/mime");
  must_run ("update-desktop-database", "share/applications");

  /* The desktop ignores an entry whose program it can't find. */
  g_autofree char *path =
      g_strdup_printf ("%s/src/app:%s/src/cli:%s", build, build, g_getenv ("PATH"));

  g_setenv ("PATH", path, true);
  g_setenv ("XDG_DATA_HOME", data_folder, true);
  g_setenv ("XDG_DATA_DIRS", "/usr/share", true);
  g_setenv ("GIO_USE_VFS", "local", true);
}

/* AppStream 1.0 warns that there is no homepage, and can't be told to allow that. */
static void
assert_metainfo_is_valid (void)
{
  g_auto (Outcome) outcome = run ("appstreamcli", "validate", "--no-net", "--no-color",
                                  ("share/metainfo/" APPLICATION_ID ".metainfo.xml"));

  if (outcome.status == 0)
    return;
  assert_contains (outcome.out, "url-homepage-missing");
  if (g_regex_match_simple ("^\\s*[EW]: (?!.*url-homepage-missing)", outcome.out, G_REGEX_MULTILINE,
                            0))
    g_error ("%s", outcome.out);
}

static void
test_metadata_is_valid (void)
{
  g_autofree char *remarks =
      output_of ("desktop-file-validate", "share/applications/" DESKTOP_ENTRY);

  g_assert_cmpstr (remarks, ==, "");
  assert_metainfo_is_valid ();
  must_run ("test", "-s", "share/icons/hicolor/scalable/apps/" APPLICATION_ID ".svg");
  must_run ("test", "-s", "share/icons/hicolor/symbolic/apps/" APPLICATION_ID "-symbolic.svg");
}

static bool
is_offered_for (const char *name, const char *content)
{
  write_file (name, content);

  g_autoptr (GFile) file = g_file_new_for_path (name);
  g_autoptr (GFileInfo) info =
      g_file_query_info (file, G_FILE_ATTRIBUTE_STANDARD_CONTENT_TYPE, 0, NULL, NULL);
  g_autolist (GAppInfo) programs =
      g_app_info_get_all_for_type (g_file_info_get_content_type (info));

  for (const GList *program = programs; program != NULL; program = program->next) {
    if (g_str_equal (g_app_info_get_id (program->data), DESKTOP_ENTRY))
      return true;
  }
  return false;
}

static void
test_opens_profiles_by_name (void)
{
  g_assert_true (is_offered_for ("perf.data", "PERFILE2"));
  g_assert_true (is_offered_for ("perf.data.old", "PERFILE2"));
  g_assert_true (is_offered_for ("callgrind.out.1234", "events: Ir\n"));
  g_assert_true (is_offered_for ("callgrind.out.123", "# callgrind format\n"));
  g_assert_true (is_offered_for ("cachegrind.out.7", "events: Ir\n"));
  g_assert_true (is_offered_for ("OpenCVTrace.txt", "#description: OpenCV trace file\n"));
  g_assert_true (is_offered_for ("a.folded", "main;a 1\n"));
  g_assert_true (is_offered_for ("a.cpuprofile", "{}"));
  g_assert_true (is_offered_for ("a.speedscope.json", "{}"));
  g_assert_true (is_offered_for ("gmon.out", "gmon"));
}

static void
test_opens_profiles_by_content (void)
{
  g_autofree char *callgrind = read_file ("share/isotherm/examples/ellipses.callgrind");
  g_autofree char *trace = read_file ("share/isotherm/examples/OpenCVTrace.txt");

  write_file ("stacks", "main;a 1\n");
  must_run (CLI, "export", "stacks", "--to", "isotherm", "-o", "saved");

  g_autofree char *saved = read_file ("saved");

  g_assert_true (is_offered_for ("one", saved));
  g_assert_true (is_offered_for ("two", callgrind));
  g_assert_true (is_offered_for ("three", trace));
  g_assert_true (is_offered_for ("before.data", "PERFILE2"));
}

static void
test_leaves_other_files_alone (void)
{
  g_assert_false (is_offered_for ("notes.txt", "perf.data\n"));
  g_assert_false (is_offered_for ("notes", "version: 1\n"));
  g_assert_false (is_offered_for ("sheet.123", "\1\2\3"));
  g_assert_false (is_offered_for ("package.json", "{}"));
  g_assert_false (is_offered_for ("other.data", "\1\2\3"));
}

/* A Flatpak's manifest has to repeat it. */
static void
test_application_id_is_set_once (void)
{
  g_autofree char *files =
      output_of ("env", "-C", test_file (".."), "grep", "-rlF", APPLICATION_ID, "meson.build",
                 "build-aux", "data", "flatpak", "src", "tests", "ui");

  g_assert_cmpstr (files, ==, "meson.build\nflatpak/" APPLICATION_ID ".yml\n");
}

static void
test_manual_pages (void)
{
  g_autofree char *window = read_file ("share/man/man1/isotherm.1");
  g_autofree char *cli = read_file ("share/man/man1/isotherm-cli.1");

  assert_contains (window, ".TP\n\\fB\\-\\-baseline=FILE\\fR\n");
  assert_contains (cli, "\nFORMAT is one of isotherm|html|folded|");
  assert_contains (cli, ".SS isotherm\\-cli compare ");
  assert_contains (cli, ".TP\n\\fB\\-\\-fail\\-above=PERCENT\\fR\n");
}

static void
assert_completes (const char *line, const char *expected)
{
  static const char script[] =
      ". /usr/share/bash-completion/bash_completion;"
      "read -ra COMP_WORDS <<<\"${0//=/ = }\"; . share/bash-completion/completions/$COMP_WORDS;"
      "COMP_LINE=$0 COMP_POINT=${#0} COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
      "_isotherm $COMP_WORDS; echo -n ${COMPREPLY[@]}";
  g_autofree char *offered = output_of ("bash", "-c", script, line);

  g_assert_cmpstr (offered, ==, expected);
}

static void
test_completion (void)
{
  write_file ("recordings/first", "");
  write_file ("recorded", "");

  assert_completes ("isotherm-cli ann", "annotate");
  assert_completes ("isotherm-cli compare --fail", "--fail-above=");
  assert_completes ("isotherm-cli report --format j", "json");
  assert_completes ("isotherm-cli report --sort=t", "total");
  assert_completes ("isotherm-cli report --sysroot record", "recordings");
  assert_completes ("isotherm-cli report --limit record", "");
  assert_completes ("isotherm-cli report recordings/f", "recordings/first");
  assert_completes ("isotherm-cli record -o recordings/f", "recordings/first");
  assert_completes ("isotherm-cli record --output=recordings/f", "recordings/first");
  assert_completes ("isotherm-cli export --to fo", "folded");
  assert_completes ("isotherm --view f", "functions flame");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  install ();
  g_test_add_func ("/installed/metadata-is-valid", test_metadata_is_valid);
  g_test_add_func ("/installed/opens-profiles-by-name", test_opens_profiles_by_name);
  g_test_add_func ("/installed/opens-profiles-by-content", test_opens_profiles_by_content);
  g_test_add_func ("/installed/leaves-other-files-alone", test_leaves_other_files_alone);
  g_test_add_func ("/installed/application-id-is-set-once", test_application_id_is_set_once);
  g_test_add_func ("/installed/manual-pages", test_manual_pages);
  g_test_add_func ("/installed/completion", test_completion);
  return g_test_run ();
}
