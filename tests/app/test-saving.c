#include "app/harness.h"

#include "import/load.h"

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

int
main (int argc, char **argv)
{
  window_test_init (&argc, &argv);
  g_test_add_func ("/saving/sources-are-embedded-only-when-shown-and-wanted",
                   test_sources_are_embedded_only_when_shown_and_wanted);
  g_test_add_func ("/saving/exports-the-selection", test_exports_the_selection);
  g_test_add_func ("/saving/a-picture-needs-a-known-extension",
                   test_a_picture_needs_a_known_extension);
  return g_test_run ();
}
