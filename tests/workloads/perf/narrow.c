/* A program for 32-bit x86 that needs no C library. */

#define KEPT __attribute__ ((noinline))

volatile unsigned sink;

KEPT static void
innermost (void)
{
  for (unsigned i = 0; i < 20000000; i++)
    sink = sink * 31 + i;
}

KEPT static void
middle (void)
{
  innermost ();
  sink++;
}

void start (void);

void
start (void)
{
  __asm__(".cfi_undefined eip");
  middle ();
  __asm__("mov $1, %eax; xor %ebx, %ebx; int $0x80");
}
