#include "native/expression.h"

#include <dwarf.h>
#include <elf.h>

static void
test_expressions_are_bounded (void)
{
  /* The rule of x86-64's stubs: rsp + 8, and 8 more from the eleventh byte of a stub on. */
  static const IsoOperation stub[] = { { DW_OP_breg7, 8 }, { DW_OP_breg16 }, { DW_OP_lit15 },
                                       { DW_OP_and },      { DW_OP_lit11 },  { DW_OP_ge },
                                       { DW_OP_lit3 },     { DW_OP_shl },    { DW_OP_plus } };
  static const IsoOperation outside[] = { { DW_OP_breg7, 1 }, { DW_OP_deref } };
  IsoOperation endless[40];
  guint64 word = 0, result;
  IsoUnwinder unwinder = { iso_machine_find (EM_X86_64), .stack = iso_bytes (&word, 8, false),
                           .stack_address = 1000 };

  for (gsize i = 0; i < G_N_ELEMENTS (endless); i++)
    endless[i] = (IsoOperation){ DW_OP_lit1 };
  iso_unwinder_set (&unwinder, 7, 1000);
  g_assert_false (iso_expression_evaluate ((IsoExpression){ stub, 9 }, &unwinder, 0, &result));
  iso_unwinder_set (&unwinder, 16, 0x102b);
  g_assert_true (iso_expression_evaluate ((IsoExpression){ stub, 9 }, &unwinder, 0, &result));
  g_assert_cmpuint (result, ==, 1016);
  g_assert_false (iso_expression_evaluate ((IsoExpression){ stub + 3, 1 }, &unwinder, 0, &result));
  g_assert_false (iso_expression_evaluate ((IsoExpression){ outside, 2 }, &unwinder, 0, &result));
  g_assert_false (iso_expression_evaluate ((IsoExpression){ endless, 40 }, &unwinder, 0, &result));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/expression/expressions-are-bounded", test_expressions_are_bounded);
  return g_test_run ();
}
