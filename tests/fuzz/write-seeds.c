/* Writes each target's seeds into seeds/TARGET, below the current folder. */

#include "fuzz/targets.h"

static void
write_seeds (void)
{
  for (const FuzzTarget *target = fuzz_targets (); target->name != NULL; target++) {
    g_autoptr (GPtrArray) seeds = fuzz_seeds (target);
    g_autofree char *folder = g_build_filename ("seeds", target->name, NULL);

    g_assert_no_errno (g_mkdir_with_parents (folder, 0777));
    for (guint i = 0; i < seeds->len; i++) {
      g_autofree char *path = g_strdup_printf ("%s/%u", folder, i);

      g_assert_true (g_file_set_contents (path, g_bytes_get_data (seeds->pdata[i], NULL),
                                          (gssize) g_bytes_get_size (seeds->pdata[i]), NULL));
    }
  }
}

/* GLib finds the tests' own files only from within a test. */
int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/write-seeds", write_seeds);
  return g_test_run ();
}
