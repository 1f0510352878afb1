#include "import/perf/walk.h"

#include <elf.h>

#define NONE 255
#define ARM64_PROGRAM_COUNTER 32

typedef struct {
  guint16 elf_machine;
  guint8 program_counter; /* in perf's numbering */
  guint8 n_registers;
  const guint8 *numbers; /* DWARF's for each of perf's; NULL where they are the same */
} Numbering;

/* perf's order: ax, bx, cx, dx, si, di, bp, sp, ip, the flags, six segments, and r8 to r15. */
static const guint8 x86_64_numbers[] = { 0,    3,    2,    1,    4, 5, 6,  7,  16, NONE, NONE, NONE,
                                         NONE, NONE, NONE, NONE, 8, 9, 10, 11, 12, 13,   14,   15 };
static const guint8 x86_32_numbers[] = { 0, 3, 1, 2, 6, 7, 5, 4, 8 };

static const Numbering x86_64 = { EM_X86_64, 8, G_N_ELEMENTS (x86_64_numbers), x86_64_numbers };
static const Numbering x86_32 = { EM_386, 8, G_N_ELEMENTS (x86_32_numbers), x86_32_numbers };
static const Numbering arm_64 = { EM_AARCH64, ARM64_PROGRAM_COUNTER, 32 };
static const Numbering arm_32 = { EM_ARM, 15, 15 };

static const Numbering *
find_numbering (const IsoPerfSample *sample, const char *architecture)
{
  bool narrow = sample->register_abi == PERF_REGISTERS_32;

  /* A recording that perf couldn't finish doesn't name its processor, but x86 has fewer registers.
   */
  if (architecture == NULL)
    architecture =
        sample->origin.event->user_registers >> ARM64_PROGRAM_COUNTER & 1 ? "arm" : "x86";
  if (architecture[0] == 'x' || (architecture[0] == 'i' && g_str_has_suffix (architecture, "86")))
    return narrow ? &x86_32 : &x86_64;
  if (g_str_has_prefix (architecture, "arm") || g_str_has_prefix (architecture, "aarch64"))
    return narrow ? &arm_32 : &arm_64;
  return NULL;
}

bool
iso_perf_start_unwinder (IsoUnwinder *unwinder, const IsoPerfSample *sample,
                         const char *architecture)
{
  const Numbering *numbering =
      sample->register_abi != 0 ? find_numbering (sample, architecture) : NULL;
  IsoBytes values = sample->registers;

  if (numbering == NULL)
    return false;
  *unwinder = (IsoUnwinder){ iso_machine_find (numbering->elf_machine), .stack = sample->stack };
  for (guint64 left = sample->origin.event->user_registers; left != 0; left &= left - 1) {
    int index = __builtin_ctzll (left);
    guint64 value = iso_bytes_u64 (&values);

    if (unwinder->machine->word_size == 4)
      value = (guint32) value;
    if (index == numbering->program_counter)
      unwinder->pc = value;
    if (index >= numbering->n_registers)
      continue;

    guint number = numbering->numbers != NULL ? numbering->numbers[index] : (guint) index;

    if (number != NONE)
      iso_unwinder_set (unwinder, number, value);
  }
  unwinder->stack_address = unwinder->registers[unwinder->machine->stack_pointer];
  return true;
}
