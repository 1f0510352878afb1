#include "native/binary-private.h"
#include "native/demangle.h"
#include "native/elf-symbols.h"

#include <sys/auxv.h>

#define PAGE_MASK (~(guint64) 0xfff)

IsoBinary *
iso_binary_new (IsoElf *file, const char *recorded_path, const IsoSearch *search)
{
  IsoBinary *binary = g_new0 (IsoBinary, 1);
  GElf_Phdr segment;

  binary->file = file;
  binary->recorded_path = g_strdup (recorded_path);
  if (search != NULL)
    binary->search = *search;
  g_mutex_init (&binary->lock);
  binary->info = (IsoBinaryInfo){
    .path = file->path,
    .build_id = file->build_id,
    .machine = file->header.e_machine,
    .word_size = file->header.e_ident[EI_CLASS] == ELFCLASS32 ? 4 : 8,
    .has_code = file->header.e_shnum == 0 || iso_elf_section (file, ".text", NULL) != NULL,
    .modified = file->stamp.modified / ISO_NANOSECONDS_PER_SECOND,
    .stamp = file->stamp,
  };
  for (int i = 0, n_loaded = 0; gelf_getphdr (file->elf, i, &segment) != NULL; i++) {
    if (segment.p_type == PT_LOAD && n_loaded++ == 0)
      binary->info.base = segment.p_vaddr - segment.p_offset;
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X))
      iso_vector_push (&binary->code_segments, segment);
  }
  return binary;
}

IsoBinary *
iso_binary_open (const char *path, const char *recorded_path, const IsoSearch *search,
                 GError **error)
{
  IsoElf *file = iso_elf_open (path, error);

  if (file == NULL)
    return NULL;
  return iso_binary_new (file, recorded_path != NULL ? recorded_path : file->path, search);
}

IsoBinary *
iso_binary_open_vdso (const IsoSearch *search)
{
  const Elf64_Ehdr *header = (const Elf64_Ehdr *) getauxval (AT_SYSINFO_EHDR);

  if (header == NULL || header->e_ident[EI_CLASS] != ELFCLASS64)
    return NULL;

  /* The section headers come last. */
  IsoElf *file =
      iso_elf_new (g_bytes_new (header, header->e_shoff + header->e_shnum * header->e_shentsize));

  return file != NULL ? iso_binary_new (file, "[vdso]", search) : NULL;
}

void
iso_binary_free (IsoBinary *binary)
{
  g_clear_pointer (&binary->unwind_table, iso_unwind_table_free);
  iso_symbol_table_clear (&binary->symbols);
  iso_symbol_table_clear (&binary->stubs);
  iso_symbol_table_clear (&binary->unwind_ranges);
  iso_vector_free (&binary->units);
  iso_vector_free (&binary->code_segments);
  g_clear_pointer (&binary->packed_symbols, iso_elf_free);
  g_clear_pointer (&binary->shared_file, iso_elf_free);
  g_clear_pointer (&binary->debug_file, iso_elf_free);
  iso_elf_free (binary->file);
  g_mutex_clear (&binary->lock);
  g_free (binary->build_flags.text);
  g_free (binary->shared_build_id);
  g_free (binary->missing_split_file);
  g_free (binary->recorded_path);
  g_free (binary);
}

const IsoBinaryInfo *
iso_binary_info (const IsoBinary *binary)
{
  return &binary->info;
}

bool
iso_binary_address_of_offset (const IsoBinary *binary, guint64 offset, guint64 mapped_from,
                              guint64 *address)
{
  if (binary->file->header.e_type == ET_REL) {
    *address = offset - mapped_from;
    return true;
  }
  for (gsize i = 0; i < binary->code_segments.len; i++) {
    const GElf_Phdr *segment = &binary->code_segments.data[i];

    /* A debug file keeps the segments' addresses but not their offsets. */
    *address = binary->info.has_code ? offset - segment->p_offset + segment->p_vaddr
                                     : offset - mapped_from + (segment->p_vaddr & PAGE_MASK);
    if (*address - segment->p_vaddr < segment->p_memsz)
      return true;
  }
  return false;
}

const IsoElf *
iso_binary_dwarf_file (IsoBinary *binary)
{
  bool looked = binary->looked_for_debug_file;

  binary->looked_for_debug_file = true;
  if (!looked && !iso_elf_has_dwarf (binary->file))
    binary->debug_file = iso_debug_file_find (binary->file, binary->recorded_path, &binary->search);

  const IsoElf *file = binary->debug_file != NULL ? binary->debug_file : binary->file;

  if (!looked)
    binary->shared_file =
        iso_debug_file_find_shared (file, &binary->search, &binary->shared_build_id);

  /* Left to find dwz's file itself, libdw would take any of the right name. A kernel module's
   * addresses are yet to be relocated. */
  if ((binary->shared_build_id != NULL && binary->shared_file == NULL) ||
      file->header.e_type == ET_REL)
    return NULL;
  return iso_elf_has_dwarf (file) ? file : NULL;
}

const char *
iso_binary_missing_debug_file (IsoBinary *binary)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&binary->lock);

  if (iso_binary_dwarf_file (binary) != NULL)
    return NULL;
  return binary->shared_build_id != NULL ? binary->shared_build_id : binary->info.build_id;
}

IsoBinaryBuild
iso_binary_build (IsoBinary *binary)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&binary->lock);
  const IsoBuildFlags *flags = &binary->build_flags;

  return (IsoBinaryBuild){ flags->text, flags->some_unoptimized, flags->all_unoptimized };
}

static bool
add_all_symbols (IsoBinary *binary)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&binary->lock);

  iso_binary_dwarf_file (binary);
  if ((binary->debug_file != NULL &&
       iso_elf_add_symbols (binary->debug_file, SHT_SYMTAB, &binary->symbols)) ||
      iso_elf_add_symbols (binary->file, SHT_SYMTAB, &binary->symbols))
    return true;
  iso_elf_add_symbols (binary->file, SHT_DYNSYM, &binary->symbols);
  binary->packed_symbols = iso_debug_file_unpack_symbols (binary->file);
  return binary->packed_symbols != NULL &&
         iso_elf_add_symbols (binary->packed_symbols, SHT_SYMTAB, &binary->symbols);
}

static const IsoSymbolTable *
get_symbols (IsoBinary *binary)
{
  if (g_once_init_enter (&binary->symbols_once)) {
    binary->has_symbols = add_all_symbols (binary);
    iso_symbol_table_finish (&binary->symbols);
    g_once_init_leave (&binary->symbols_once, 1);
  }
  return &binary->symbols;
}

bool
iso_binary_has_part_of (IsoBinary *binary, const char *function)
{
  if (!iso_binary_has_symbols (binary))
    return false;
  for (gsize i = 0; i < binary->symbols.symbols.len; i++) {
    const char *symbol = binary->symbols.symbols.data[i].name;

    if (symbol == NULL || !iso_symbol_is_split_off (symbol))
      continue;

    g_autofree char *whole = iso_symbol_function_name (symbol),
                    *bare = iso_symbol_bare_name (symbol);
    const char *scope = g_strrstr (bare, "::");

    if (g_str_equal (whole, function) || g_str_equal (scope != NULL ? scope + 2 : bare, function))
      return true;
  }
  return false;
}

bool
iso_binary_has_symbols (IsoBinary *binary)
{
  get_symbols (binary);
  return binary->has_symbols;
}

bool
iso_binary_address_of_symbol (IsoBinary *binary, const char *name, guint64 *address)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&binary->lock);

  iso_binary_dwarf_file (binary);
  return iso_elf_find_symbol (binary->debug_file != NULL ? binary->debug_file : binary->file, name,
                              address);
}

static void
read_gaps (IsoBinary *binary)
{
  if (!g_once_init_enter (&binary->gaps_once))
    return;
  g_mutex_lock (&binary->lock);
  iso_elf_add_stubs (binary->file, &binary->symbols, &binary->stubs);
  iso_elf_add_unwind_ranges (binary->file, &binary->unwind_ranges);
  g_mutex_unlock (&binary->lock);
  iso_symbol_table_finish (&binary->stubs);
  iso_symbol_table_finish (&binary->unwind_ranges);
  g_once_init_leave (&binary->gaps_once, 1);
}

const IsoSymbol *
iso_binary_function_at (IsoBinary *binary, guint64 address)
{
  const IsoSymbol *symbol = iso_symbol_table_find (get_symbols (binary), address);

  if (symbol != NULL && symbol->sized)
    return symbol;
  read_gaps (binary);

  const IsoSymbol *stub = iso_symbol_table_find (&binary->stubs, address);
  const IsoSymbol *range = iso_symbol_table_find (&binary->unwind_ranges, address);

  if (stub != NULL)
    return stub;

  /* A signal trampoline's range starts a byte early, for those who take it for a caller. */
  if (range != NULL && range->rank > 0 && address == range->start)
    symbol = iso_symbol_table_find (&binary->symbols, address + 1);

  /* A symbol of unknown size doesn't reach into the next function. */
  return symbol != NULL && (range == NULL || range->start <= symbol->start) ? symbol : range;
}
