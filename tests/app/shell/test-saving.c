#include "app/support/harness.h"

#include "app/shell/workspace/workspace.h"
#include "app/widgets/export/file-writer.h"
#include "import/load.h"

#include <adwaita.h>
#include <sys/resource.h>

static IsoWindow *
open_profile_with_source (void)
{
  g_autofree char *folder = g_get_current_dir ();
  g_autofree char *profile =
      g_strdup_printf ("events: Ir\nob=%s/work\nfl=%s/secret.c\nfn=main\n1 10\n", folder, folder);

  write_file ("secret.c", "int main;\n");
  return open_text (profile, NULL);
}

static bool
holds_source (const char *path)
{
  g_autoptr (IsoProfile) profile = profile_from_file (path);

  g_assert_cmpint (self_of (profile, "main"), ==, 10);
  return profile->files.data[1].text != NULL;
}

static void
test_sources_are_embedded_only_when_shown_and_wanted (void)
{
  g_autoptr (TestWindow) window = open_profile_with_source ();

  press ("ctrl+s");
  assert_shows ("/secret.c\n");
  press ("Return");
  choose_file ("plain.isotherm");
  assert_shows ("Saved “plain.isotherm”");
  g_assert_false (holds_source ("plain.isotherm"));

  press ("ctrl+s");
  click (find_named ("Include"));
  choose_file ("full.isotherm");
  g_assert_true (holds_source ("full.isotherm"));
}

/* As when the key is held down. */
static void
test_two_dialogs_each_save (void)
{
  g_autoptr (TestWindow) window = open_text ("main;a 10\n", NULL);

  press ("ctrl+s");
  gtk_widget_activate_action (GTK_WIDGET (window), "win.save", NULL);
  settle ();
  choose_file ("one.isotherm");
  choose_file ("two.isotherm");
  g_assert_true (g_file_test ("one.isotherm", G_FILE_TEST_EXISTS));
  g_assert_true (g_file_test ("two.isotherm", G_FILE_TEST_EXISTS));
}

static void
test_a_full_disk_is_reported (gconstpointer keys)
{
  g_autoptr (GString) stacks = g_string_new (NULL);
  struct rlimit limit;

  for (guint i = 0; i < 10000; i++)
    g_string_append_printf (stacks, "main;f%08x 1\n", g_test_rand_int ());

  g_autoptr (TestWindow) window = open_text (stacks->str, "functions");

  /* There is room for GTK's list of recent files. */
  must_run ("mkdir", "full");
  signal (SIGXFSZ, SIG_IGN);
  g_assert_no_errno (getrlimit (RLIMIT_FSIZE, &limit));
  g_assert_no_errno (setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 20000, limit.rlim_max }));
  press (keys);
  choose_file ("full/file");
  g_assert_no_errno (setrlimit (RLIMIT_FSIZE, &limit));
  assert_shows ("File too large");

  /* It is empty. */
  must_run ("rmdir", "full");
}

static void
test_exports_the_selection (void)
{
  g_autoptr (TestWindow) window = open_text ("main;a 3\nmain;b 1\n", "functions");

  press ("d F10");
  click (find_named ("Export Selection As"));
  click (find_named ("Folded Stacks…"));
  choose_file ("rest.folded");

  g_autofree char *folded = read_file ("rest.folded");

  g_assert_cmpstr (folded, ==, "main;b 1\n");
}

static void
test_a_picture_needs_a_known_extension (void)
{
  g_autoptr (TestWindow) window = open_text ("main;a 3\n", "flame");

  press ("ctrl+e");
  choose_file ("flame.bmp");
  assert_shows (".svg, .png, .pdf");
  g_assert_false (g_file_test ("flame.bmp", G_FILE_TEST_EXISTS));
}

/* Like most of the real ones, it finishes whether or not it is still wanted. */
static GBytes *
make_until_cancelled (gpointer input, GCancellable *cancellable, GError **error)
{
  while (!g_cancellable_is_cancelled (cancellable))
    g_usleep (1000);
  return g_bytes_new_static ("new", 3);
}

static void
test_cancelling_spares_the_old_file (void)
{
  g_autoptr (TestWindow) window = open_text ("main;a 3\n", NULL);
  IsoFileWriter writer = { iso_session_get_profile (iso_window_get_session (window)),
                           make_until_cancelled, NULL, g_free };

  write_file ("old", "precious");
  for (int saves = 0; saves < 2; saves++) {
    (saves ? iso_file_writer_save
           : iso_file_writer_export) (writer, find_widget (ISO_TYPE_WORKSPACE), "old");
    wait_until (shows (saves ? "Saving" : "Exporting"));
    adw_message_dialog_response (ADW_MESSAGE_DIALOG (top_window ()), "close");
    settle ();
    g_assert_true (top_window () == GTK_WINDOW (window));
    g_assert_false (shows ("“old”"));
  }

  g_autofree char *kept = read_file ("old");

  g_assert_cmpstr (kept, ==, "precious");
}

static void
test_estimated_stacks_are_called_so (void)
{
  g_autoptr (TestWindow) window =
      open_window (test_file ("..", "data", "examples", "ellipses.callgrind"));

  gtk_widget_activate_action (GTK_WIDGET (window), "win.export", "s", "folded");
  choose_file ("guess.folded");
  assert_shows ("Exported “guess.folded”; its stacks are estimates");
}

int
main (int argc, char **argv)
{
  window_test_init (&argc, &argv);
  g_test_add_func ("/saving/sources-are-embedded-only-when-shown-and-wanted",
                   test_sources_are_embedded_only_when_shown_and_wanted);
  g_test_add_func ("/saving/two-dialogs-each-save", test_two_dialogs_each_save);
  g_test_add_data_func ("/saving/a-full-disk-is-reported", "ctrl+s", test_a_full_disk_is_reported);
  g_test_add_data_func ("/saving/a-full-disk-is-reported-for-a-view", "ctrl+e",
                        test_a_full_disk_is_reported);
  g_test_add_func ("/saving/exports-the-selection", test_exports_the_selection);
  g_test_add_func ("/saving/a-picture-needs-a-known-extension",
                   test_a_picture_needs_a_known_extension);
  g_test_add_func ("/saving/cancelling-spares-the-old-file", test_cancelling_spares_the_old_file);
  g_test_add_func ("/saving/estimated-stacks-are-called-so", test_estimated_stacks_are_called_so);
  return g_test_run ();
}
