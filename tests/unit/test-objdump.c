/* Reading objdump's output, and laying out jumps. */

#include "native/objdump.h"
#include "query/source/arrows.h"
#include "support/programs.h"

static void
test_instructions_and_targets (void)
{
  static const struct {
    const char *printed, *text;
    guint64 target;
  } cases[] = {
    { "call   1030 <sin@plt>", "call   1030", 0x1030 },
    { "bnd jmp 11a0 <f<int>(a<b>)+0x20>", "bnd jmp 11a0", 0x11a0 },
    { "jne    0x401126", "jne    0x401126", 0x401126 },
    { "jmp    *0x10(%rax)", "jmp    *0x10(%rax)" },
    { "add    rax,0x10", "add    rax,0x10" },
    { "call   *0x2f(%rip)        # 3fc0 <free>", "call   *0x2f(%rip)        # 3fc0 <free>" },
    { "mulsd  0xe1(%rip),%xmm0        # 2008 <x+0x8>", "mulsd  0xe1(%rip),%xmm0        # 2008" },
    { "b.ne\t7a4 <f+0x10>  // b.any", "b.ne   7a4", 0x7a4 },
    { "b.ne\t0x7a4  // b.any", "b.ne   0x7a4", 0x7a4 },
    { "cbz\tw0, 7b0 <f+0x1c>", "cbz    w0, 7b0", 0x7b0 },
    { "adrp\tx0, 1f000 <data>", "adrp   x0, 1f000 <data>" },
    { "bne\ta5,a0,10 <f+0x10>", "bne    a5,a0,10", 0x10 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    char *output = g_strdup_printf ("\na.out:     file format elf64\n\n0000000000001139 <f>:\n"
                                    "    1139:\t%s\n",
                                    cases[i].printed);
    g_autoptr (GBytes) bytes = g_bytes_new_take (output, strlen (output));
    g_autoptr (IsoMachineCode) code = iso_machine_code_parse (bytes);

    g_assert_cmpuint (code->instructions.len, ==, 1);
    g_assert_cmphex (code->instructions.data[0].address, ==, 0x1139);
    g_assert_cmpstr (code->instructions.data[0].text, ==, cases[i].text);
    g_assert_cmpint (code->instructions.data[0].branches, ==, cases[i].target != 0);
    g_assert_cmphex (code->instructions.data[0].target, ==, cases[i].target);
  }
}

static void
test_short_jumps_get_near_lanes (void)
{
  IsoCodeRow list[] = {
    { 0 }, { .jumps_to = 7 }, { .jumps_to = 3 }, { 0 }, { .jumps_to = 7 }, { 0 }, { .jumps_to = 5 },
    { 0 }
  };
  IsoCodeRows rows = { list, G_N_ELEMENTS (list) };
  g_auto (IsoArrows) arrows = iso_arrows_new (&rows);
  const IsoArrow expected[] = { { 2, 3, 0 }, { 6, 5, 0 }, { 4, 7, 1 }, { 1, 7, 1 } };

  g_assert_cmpuint (arrows.n_lanes, ==, 2);
  g_assert_cmpmem (arrows.arrows.data, arrows.arrows.len * sizeof (IsoArrow), expected,
                   sizeof expected);
}

static void
test_crossing_jumps_run_out_of_lanes (void)
{
  IsoCodeRow list[2 * (ISO_MAX_LANES + 1)] = { 0 };
  IsoCodeRows rows = { list, G_N_ELEMENTS (list) };

  for (guint32 i = 0; i <= ISO_MAX_LANES; i++)
    list[i].jumps_to = i + ISO_MAX_LANES + 1;

  g_auto (IsoArrows) arrows = iso_arrows_new (&rows);

  g_assert_cmpuint (arrows.n_lanes, ==, ISO_MAX_LANES);
  for (guint32 i = 0; i <= ISO_MAX_LANES; i++)
    g_assert_cmpuint (arrows.arrows.data[i].lane, ==, i);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/objdump/instructions", test_instructions_and_targets);
  g_test_add_func ("/arrows/lanes", test_short_jumps_get_near_lanes);
  g_test_add_func ("/arrows/full", test_crossing_jumps_run_out_of_lanes);
  return g_test_run ();
}
