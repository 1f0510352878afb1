#include "native/demangle.h"

#include <string.h>

static void
test_symbols_become_function_names (void)
{
  static const char *const cases[][2] = {
    { "_ZNSt6vectorIiSaIiEE9push_backERKi",
      "std::vector<int, std::allocator<int> >::push_back(int const&)" },
    { "_Z4walkPi.isra.0.cold", "walk(int*)" },
    { "_Z4walkPi@plt", "walk(int*)@plt" },
    { "_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write" },
    { "_RNvCs1234_7mycrate3foo", "mycrate::foo" },
    { "_D4test3addFiiZi", "test.add(int, int)" },
    { "memcpy@@GLIBC_2.14", "memcpy" },
    { "main.partition", "main.partition" },
    { "main.part", "main.part" },
    { "_ZN33_$LT$impl$u20$app..part..Gear$GT$4turn17h0123456789abcdefE.llvm.42",
      "<impl app::part::Gear>::turn" },
    { "_Zbroken", "_Zbroken" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *name = iso_symbol_function_name (cases[i][0]);

    g_assert_cmpstr (name, ==, cases[i][1]);
  }
}

/* Each level names the one before it twice, so the whole would have a billion parts. */
static void
test_name_that_explodes_stays_mangled (void)
{
  g_autoptr (GString) symbol = g_string_new ("_Z1f1a1bIS_S_E");

  for (const char *level = "123456789ABCDEFGHIJKLMNOPQRSTU"; *level != '\0'; level++)
    g_string_append_printf (symbol, "S0_IS%c_S%c_E", *level, *level);
  g_assert_null (iso_demangle (symbol->str));
  g_string_truncate (symbol, strlen ("_Z1f1a1bIS_S_ES0_IS1_S1_E"));

  g_autofree char *start = iso_demangle (symbol->str);

  g_assert_cmpstr (start, ==, "f(a, b<a, a>, b<b<a, a>, b<a, a> >)");
}

/* Each argument is a table from the one before it to the same. */
static void
test_d_name_that_explodes_stays_mangled (void)
{
  g_autoptr (GString) symbol = g_string_new ("_D1fFHAiAi");
  g_autofree char *start = iso_demangle ("_D1fFHAiAiHQgQiZv");

  for (int level = 0; level < 40; level++)
    g_string_append (symbol, "HQgQi");
  g_assert_null (iso_demangle (g_string_append (symbol, "Zv")->str));
  g_assert_cmpstr (start, ==, "f(int[][int[]], int[][int[]][int[][int[]]])");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/demangle/symbols-become-function-names", test_symbols_become_function_names);
  g_test_add_func ("/demangle/name-that-explodes-stays-mangled",
                   test_name_that_explodes_stays_mangled);
  g_test_add_func ("/demangle/d-name-that-explodes-stays-mangled",
                   test_d_name_that_explodes_stays_mangled);
  return g_test_run ();
}
