#pragma once

#include "native/file-stamp.h"
#include "native/search.h"
#include "native/symbol-table.h"

/* A program or library, with its debug files. Any thread may use it, and it reads only what it is
 * asked for. Addresses are those of the ELF file. */
typedef struct IsoBinary IsoBinary;

typedef struct {
  const char *path;     /* on this machine; NULL for the vdso in memory */
  const char *build_id; /* in hex; empty if it has none */
  guint16 machine;      /* EM_X86_64 and so on, from <elf.h> */
  guint8 word_size;     /* 4 or 8 */
  bool has_code;        /* false for a debug file that stands in for its binary */
  guint64 base;         /* the address that the start of the file would have */
  gint64 modified;      /* Unix time in seconds */
  IsoFileStamp stamp;
} IsoBinaryInfo;

/* Opens exactly that file. `search` may be NULL; what it points to must outlive the binary.
 * `recorded_path` is where the binary was when it ran, or NULL if that is `path`. */
IsoBinary *iso_binary_open (const char *path, const char *recorded_path, const IsoSearch *search,
                            GError **error);

/* The vdso of the running kernel, or NULL. */
IsoBinary *iso_binary_open_vdso (const IsoSearch *search);

void iso_binary_free (IsoBinary *binary);

const IsoBinaryInfo *iso_binary_info (const IsoBinary *binary);

/* The address of the code at an offset of the file, which was mapped from `mapped_from` on. */
bool iso_binary_address_of_offset (const IsoBinary *binary, guint64 offset, guint64 mapped_from,
                                   guint64 *address);

/* Looks at every symbol in turn. */
bool iso_binary_address_of_symbol (IsoBinary *binary, const char *name, guint64 *address);

/* The function around an address: a symbol, a stub, or else a range of the unwind table, which has
 * no name. NULL if there is none. It lasts as long as the binary. */
const IsoSymbol *iso_binary_function_at (IsoBinary *binary, guint64 address);

/* Whether the compiler split a part off the function, whose name may lack its arguments. Looks at
 * every symbol in turn. */
bool iso_binary_has_part_of (IsoBinary *binary, const char *function);

/* Whether there are names for more than the exported functions. */
bool iso_binary_has_symbols (IsoBinary *binary);

/* The build-id of a debug file that wasn't found; NULL if there is debug information. */
const char *iso_binary_missing_debug_file (IsoBinary *binary);

typedef struct {
  const char *flags; /* as IsoModule has them; NULL if unknown */
  bool some_unoptimized;
  bool all_unoptimized;
} IsoBinaryBuild;

/* How it was compiled. That is known once it has had a resolver. */
IsoBinaryBuild iso_binary_build (IsoBinary *binary);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoBinary, iso_binary_free)
