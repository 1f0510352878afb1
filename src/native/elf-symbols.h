#pragma once

#include "native/elf-file.h"
#include "native/symbol-table.h"

/* Adds the code symbols of the file's SHT_SYMTAB or SHT_DYNSYM, and returns whether it has that
 * table. Their names last as long as the file. */
bool iso_elf_add_symbols (const IsoElf *file, guint32 table_type, IsoSymbolTable *table);

bool iso_elf_find_symbol (const IsoElf *file, const char *name, guint64 *address);

/* Adds a symbol such as "malloc@plt" for each stub that calls into another module, and for the rest
 * of the code that the linker makes. `table` has the file's other symbols, and is finished. */
void iso_elf_add_stubs (const IsoElf *file, const IsoSymbolTable *table, IsoSymbolTable *stubs);

/* Adds a symbol with no name for each function that .eh_frame describes. Its rank is 1 for a signal
 * trampoline, and otherwise 0. */
void iso_elf_add_unwind_ranges (const IsoElf *file, IsoSymbolTable *table);
