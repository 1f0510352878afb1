#pragma once

#include <glib.h>
#include <stdbool.h>

#define ISO_MAX_REGISTERS 33

/* What unwinding needs to know of a processor. Registers have their DWARF numbers. */
typedef struct {
  guint16 elf_machine;
  guint8 word_size;
  guint8 stack_pointer;
  guint8 frame_pointer;
  guint8 return_address; /* the link register, or the column that stands for the program counter */
  bool has_link_register;
  guint64 preserved;    /* a bit for each register that a function gives back unchanged */
  guint64 address_mask; /* leaves out what pointer authentication adds */
} IsoMachine;

/* NULL for a processor whose stacks can't be unwound. */
const IsoMachine *iso_machine_find (guint16 elf_machine);
