/* libFuzzer's entry, for the target that ISOTHERM_FUZZ_TARGET names. */

#include "fuzz/targets.h"

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  static const FuzzTarget *target;

  if (target == NULL) {
    const char *name = g_getenv ("ISOTHERM_FUZZ_TARGET");

    for (target = fuzz_targets (); g_strcmp0 (target->name, name) != 0; target++)
      g_assert_nonnull (target->name);
    g_assert_nonnull (target->name);
  }

  g_autoptr (GBytes) input = g_bytes_new_static (data, size);

  target->feed (target, input);
  return 0;
}
