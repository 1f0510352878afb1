#pragma once

#include "base/arena.h"
#include "base/vector.h"

#include <gio/gio.h>

typedef enum { ISO_SYNTAX_ATT, ISO_SYNTAX_INTEL } IsoSyntax;

typedef struct {
  guint64 address;
  const char *text; /* valid UTF-8 on one line, less objdump's name for the target */
  bool branches;    /* it is a direct jump or call */
  guint64 target;
} IsoMachineInstruction;

typedef struct {
  ISO_VECTOR (IsoMachineInstruction) instructions; /* ascending */
  IsoArena arena;
} IsoMachineCode;

/* Disassembles [start, end) of the regular file at an absolute path, with the objdump for its
 * `machine`, an ELF EM_ value. `syntax` matters only for x86. */
IsoMachineCode *iso_objdump (const char *path, guint machine, guint64 start, guint64 end,
                             IsoSyntax syntax, GCancellable *cancellable, GError **error);

/* The instructions in objdump's output. */
IsoMachineCode *iso_machine_code_parse (GBytes *output);

void iso_machine_code_free (IsoMachineCode *code);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoMachineCode, iso_machine_code_free)
