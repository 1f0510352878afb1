#pragma once

#include "query/source/assembly.h"

/* Turns machine code into an assembly's rows, with their lines and targets but no costs yet. */
typedef struct IsoInstructionRows IsoInstructionRows;

IsoInstructionRows *iso_instruction_rows_new (IsoAssembly *assembly, const IsoAnalysis *analysis,
                                              IsoBinary *binary);
void iso_instruction_rows_free (IsoInstructionRows *rows);

/* Appends the symbol's title and its instructions. The code is borrowed until the rows are
 * finished.
 */
void iso_instruction_rows_add (IsoInstructionRows *rows, const IsoSymbol *symbol,
                               const IsoMachineCode *code);
void iso_instruction_rows_finish (IsoInstructionRows *rows);

/* Once they are finished, the row of the instruction that covers an address; 0 for none. */
guint32 iso_instruction_rows_find (const IsoInstructionRows *rows, guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoInstructionRows, iso_instruction_rows_free)
