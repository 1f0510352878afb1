#include "native/machine.h"

#include <elf.h>

static const IsoMachine machines[] = {
  /* rbx, rbp and r12 to r15 are preserved. */
  { EM_X86_64, 8, 7, 6, 16, false, 0xf048, G_MAXUINT64 },
  /* ebx, ebp, esi and edi. */
  { EM_386, 4, 4, 5, 8, false, 0xe8, G_MAXUINT32 },
  /* x19 to x29. */
  { EM_AARCH64, 8, 31, 29, 30, true, 0x3ff80000, ((guint64) 1 << 48) - 1 },
  /* r4 to r11. The lowest bit of an address only selects the instruction set. */
  { EM_ARM, 4, 13, 11, 14, true, 0xff0, G_MAXUINT32 - 1 },
};

const IsoMachine *
iso_machine_find (guint16 elf_machine)
{
  for (gsize i = 0; i < G_N_ELEMENTS (machines); i++) {
    if (machines[i].elf_machine == elf_machine)
      return &machines[i];
  }
  return NULL;
}
