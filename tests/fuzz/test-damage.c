/* Cuts and corrupts the seeds of every fuzzing target, the same way each time. */

#include "fuzz/targets.h"
#include "support/programs.h"

#define N_CUTS 40
#define N_CORRUPTIONS 160
#define MAX_STRETCH 24

static void
corrupt (GString *bytes, GRand *random)
{
  static const char *const numbers[] = { "0", "-1", "4294967296", "9223372036854775807", "1e300" };
  guint at = g_rand_int_range (random, 0, (gint32) bytes->len);
  guint length = g_rand_int_range (random, 1, MIN (MAX_STRETCH, (gint32) (bytes->len - at)) + 1);
  const char *number = numbers[g_rand_int_range (random, 0, G_N_ELEMENTS (numbers))];

  switch (g_rand_int_range (random, 0, 6)) {
  case 0:
    memset (bytes->str + at, g_rand_boolean (random) ? 0 : 0xff, length);
    break;
  case 1:
    memmove (bytes->str + g_rand_int_range (random, 0, (gint32) (bytes->len - length + 1)),
             bytes->str + at, length);
    break;
  case 2:
    g_string_erase (bytes, at, MIN (length, bytes->len - 1));
    break;
  case 3:
    while (at + 1 < bytes->len && !g_ascii_isdigit (bytes->str[at]))
      at++;
    g_string_insert (g_string_erase (bytes, at, 1), at, number);
    break;
  default:
    bytes->str[at] ^= 1 << g_rand_int_range (random, 0, 8);
  }
}

static void
test_damage (gconstpointer data)
{
  const FuzzTarget *target = data;
  g_autoptr (GPtrArray) seeds = fuzz_seeds (target);
  g_autoptr (GRand) random = g_rand_new_with_seed (g_str_hash (target->name));

  for (guint i = 0; i < seeds->len; i++)
    g_assert_true (target->feed (target, seeds->pdata[i]));
  for (guint i = 0; i < N_CUTS + N_CORRUPTIONS; i++) {
    GBytes *seed = seeds->pdata[i % seeds->len];
    GString *bytes =
        g_string_new_len (g_bytes_get_data (seed, NULL), (gssize) g_bytes_get_size (seed));

    if (i < N_CUTS)
      g_string_truncate (bytes, g_rand_int_range (random, 0, (gint32) bytes->len));
    for (guint n = i < N_CUTS ? 0 : 1 + i % 3; n > 0; n--)
      corrupt (bytes, random);

    g_autoptr (GBytes) input = g_string_free_to_bytes (bytes);

    target->feed (target, input);
  }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  for (const FuzzTarget *target = fuzz_targets (); target->name != NULL; target++) {
    g_autofree char *path = g_strconcat ("/damage/", target->name, NULL);

    g_test_add_data_func (path, target, test_damage);
  }
  return g_test_run ();
}
