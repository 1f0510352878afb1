/* Loops as gcc and clang compile them, of which only some could use vector instructions. */

#include "query/findings/loop-shape.h"
#include "support/programs.h"

static const struct {
  const char *source;
  IsoLoopKind kind;
  const char *code;
} loops[] = {
  { "sum += x[i] * y[i]", ISO_LOOP_ELEMENTWISE,
    "movss (%rdi,%rax,1),%xmm0;mulss (%rsi,%rax,1),%xmm0;add $0x4,%rax;addss %xmm0,%xmm1;"
    "cmp %rax,%rdx;jne 10" },
  { "y[i] = a * x[i] + y[i]", ISO_LOOP_ELEMENTWISE,
    "vmovsd (%rdi),%xmm1;add $0x8,%rsi;vfmadd213sd -0x8(%rsi),%xmm0,%xmm1;add $0x8,%rdi;"
    "vmovsd %xmm1,-0x8(%rsi);dec %ecx;jne 10" },
  { "out[i] = in[i] * 3 >> 2, on bytes", ISO_LOOP_ELEMENTWISE,
    "movzbl (%rsi,%rax,1),%edx;lea (%rdx,%rdx,2),%edx;sar $0x2,%edx;mov %dl,(%rdi,%rax,1);"
    "add $0x1,%rax;cmp %rax,%rcx;jne 10" },
  { "sum += x[i], which memory limits", ISO_LOOP_OTHER,
    "addss (%rdi),%xmm0;add $0x4,%rdi;cmp %rdi,%rax;jne 10" },
  { "h = h * 31 + s[i]", ISO_LOOP_OTHER,
    "imul $0x1f,%eax,%eax;movzbl (%rdi),%edx;add $0x1,%rdi;add %edx,%eax;cmp %rdi,%rsi;jne 10" },
  { "y[i] = sum += a * x[i]", ISO_LOOP_OTHER,
    "movss (%rdi,%rax,4),%xmm1;mulss %xmm2,%xmm1;addss %xmm1,%xmm0;movss %xmm0,(%rsi,%rax,4);"
    "inc %rax;cmp %rax,%rdx;jne 10" },
  { "x[i] = x[i - 1] * a + b", ISO_LOOP_OTHER,
    "movss -0x4(%rdi),%xmm0;mulss %xmm1,%xmm0;addss %xmm2,%xmm0;movss %xmm0,(%rdi);add $0x4,%rdi;"
    "cmp %rdi,%rax;jne 10" },
  { "sum += a[k] * b[k][j]", ISO_LOOP_OTHER,
    "movsd (%rdi),%xmm1;mulsd (%rsi),%xmm1;add $0x8,%rdi;add $0x1000,%rsi;addsd %xmm1,%xmm0;"
    "cmp %rdi,%rax;jne 10" },
  { "sum += a * x[index[i]]", ISO_LOOP_OTHER,
    "movslq (%rsi),%rdx;movsd (%rdi,%rdx,8),%xmm1;mulsd %xmm2,%xmm1;add $0x4,%rsi;"
    "addsd %xmm1,%xmm0;cmp %rsi,%rax;jne 10" },
  { "while (x[i] * a + b < c) i++", ISO_LOOP_OTHER,
    "movss (%rdi),%xmm0;add $0x4,%rdi;mulss %xmm1,%xmm0;addss %xmm2,%xmm0;comiss %xmm0,%xmm3;ja "
    "10" },
  { "the same with vectors", ISO_LOOP_OTHER,
    "movups (%rdi,%rax,1),%xmm0;mulps %xmm2,%xmm0;add $0x10,%rax;addps %xmm0,%xmm1;cmp %rax,%rdx;"
    "jne 10" },
  { "while (!done)", ISO_LOOP_POLLING, "pause;mov 0x2f5a(%rip),%eax  # 4034;test %eax,%eax;je 10" },
  { "while (p) p = p->next", ISO_LOOP_OTHER, "mov (%rax),%rax;test %rax,%rax;jne 10" },
  { "for (i = 0; i < *n; i++)", ISO_LOOP_OTHER, "add $0x1,%eax;cmp (%rdi),%eax;jl 10" },
};

static void
test_shapes (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (loops); i++) {
    g_auto (GStrv) code = g_strsplit (loops[i].code, ";", -1);

    g_test_message ("%s", loops[i].source);
    g_assert_cmpint (iso_loop_shape ((const char *const *) code, g_strv_length (code)).kind, ==,
                     loops[i].kind);
  }
}

static void
test_few_rounds (void)
{
  static const struct {
    const char *test;
    guint few_rounds;
  } cases[] = { { "cmp $0x18,%rax", 3 }, { "cmp $0x2000,%rax", 0 }, { "cmp %rdx,%rax", 0 } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    const char *code[] = { "movsd (%rdi,%rax,1),%xmm0", "mulsd %xmm0,%xmm0", "add $0x8,%rax",
                           "addsd %xmm0,%xmm8",         cases[i].test,       "jne 10" };
    IsoLoopShape shape = iso_loop_shape (code, G_N_ELEMENTS (code));

    g_assert_cmpint (shape.kind, ==, ISO_LOOP_ELEMENTWISE);
    g_assert_cmpuint (shape.few_rounds, ==, cases[i].few_rounds);
  }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/loop-shape/shapes", test_shapes);
  g_test_add_func ("/loop-shape/few-rounds", test_few_rounds);
  return g_test_run ();
}
