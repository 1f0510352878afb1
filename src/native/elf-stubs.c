#include "native/elf-symbols.h"

#include "base/id-hash.h"

#define STUB_SUFFIX "@plt"

/* With branch protection, a stub starts with "bti c", or has "autia1716" before its jump. */
#define ARM64_LANDING_PAD 0xd503245f
#define ARM64_AUTHENTICATE 0xd503219f

/* The names that the dynamic linker binds to the slots of the global offset table. */
typedef struct {
  IsoIdMap by_address; /* to an index of `names`, plus one */
  ISO_VECTOR (const char *) names;
} Slots;

static bool
read_relocation (Elf_Data *data, int index, GElf_Rela *relocation)
{
  GElf_Rel plain;

  if (data == NULL || data->d_type == ELF_T_RELA)
    return gelf_getrela (data, index, relocation) != NULL;
  if (gelf_getrel (data, index, &plain) == NULL)
    return false;
  *relocation = (GElf_Rela){ plain.r_offset, plain.r_info };
  return true;
}

/* A slot for a function chosen at run time has no symbol, but the address of the chooser. */
static const char *
chooser_name (const IsoSymbolTable *table, guint64 address)
{
  const IsoSymbol *chooser = iso_symbol_table_find (table, address);

  return chooser != NULL && chooser->start == address ? chooser->name : NULL;
}

static void
read_slots (const IsoElf *file, const char *section_name, bool has_choosers,
            const IsoSymbolTable *table, Slots *slots)
{
  GElf_Shdr header, symbols_header = { 0 };
  GElf_Rela relocation;
  Elf_Scn *section = iso_elf_section (file, section_name, &header);

  if (section == NULL)
    return;

  Elf_Data *data = elf_getdata (section, NULL);
  Elf_Scn *symbols_section = elf_getscn (file->elf, header.sh_link);
  Elf_Data *symbols = elf_getdata (symbols_section, NULL);

  gelf_getshdr (symbols_section, &symbols_header);
  for (int i = 0; read_relocation (data, i, &relocation); i++) {
    int index = (int) GELF_R_SYM (relocation.r_info);
    const char *name = NULL;
    GElf_Sym symbol;

    if (index > 0 && gelf_getsym (symbols, index, &symbol) != NULL)
      name = elf_strptr (file->elf, symbols_header.sh_link, symbol.st_name);
    else if (has_choosers)
      name = chooser_name (table, relocation.r_addend);
    if (name != NULL) {
      iso_vector_push (&slots->names, name);
      *iso_id_map_place (&slots->by_address, relocation.r_offset) = slots->names.len;
    }
  }
}

static guint32
read_word (const guint8 *bytes)
{
  guint32 word;

  memcpy (&word, bytes, sizeof word);
  return GUINT32_FROM_LE (word);
}

/* These give the slot that an instruction at `code` jumps through, or 0. They read 8 bytes. */

static guint64
x86_slot (const IsoElf *file, const guint8 *code, guint64 address, guint64 table_address)
{
  guint64 operand = (gint32) read_word (code + 2);

  if (code[0] == 0xff && code[1] == 0x25)
    return file->header.e_machine == EM_X86_64 ? address + 6 + operand : (guint32) operand;
  return code[0] == 0xff && code[1] == 0xa3 ? table_address + operand : 0;
}

static guint64
arm64_slot (const guint8 *code, guint64 address)
{
  guint32 adrp = read_word (code), load = read_word (code + 4);

  if ((adrp & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
    return 0;

  guint64 pages = (adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3);

  return (address & ~(guint64) 0xfff) + (((pages ^ 0x100000) - 0x100000) << 12) +
         (guint64) (load >> 10 & 0xfff) * 8;
}

static const char *
stub_name (IsoSymbolTable *table, const char *target)
{
  g_autofree char *bare = g_strndup (target, strcspn (target, "@"));
  g_autofree char *name = g_strconcat (bare, STUB_SUFFIX, NULL);

  return iso_arena_copy (&table->names, name, strlen (name));
}

/* Linkers differ in the size and order of stubs, but each stub jumps through its own slot. */
static void
decode_stubs (const IsoElf *file, Elf_Scn *section, const GElf_Shdr *header, const Slots *slots,
              IsoSymbolTable *stubs)
{
  bool arm64 = file->header.e_machine == EM_AARCH64;
  Elf_Data *data = elf_getdata (section, NULL);
  GElf_Shdr slot_table = { 0 };

  if (data == NULL || data->d_buf == NULL)
    return;
  if (iso_elf_section (file, ".got.plt", &slot_table) == NULL)
    iso_elf_section (file, ".got", &slot_table);
  for (gsize at = 0; at + 8 <= data->d_size; at += arm64 ? 4 : 1) {
    const guint8 *code = (const guint8 *) data->d_buf + at;
    guint64 address = header->sh_addr + at;
    guint64 slot =
        arm64 ? arm64_slot (code, address) : x86_slot (file, code, address, slot_table.sh_addr);
    guint32 id = slot != 0 ? iso_id_map_get (&slots->by_address, slot) : 0;
    guint64 start = arm64 ? address : address & ~(guint64) 7, end = start + 16;

    if (arm64 && at >= 4 && read_word (code - 4) == ARM64_LANDING_PAD)
      start -= 4;
    if (arm64 && at + 16 <= data->d_size && read_word (code + 12) == ARM64_AUTHENTICATE)
      end += 4;
    if (id != 0)
      iso_vector_push (&stubs->symbols,
                       (IsoSymbol){ start, MIN (end, header->sh_addr + data->d_size),
                                    stub_name (stubs, slots->names.data[id - 1]), 0, true });
  }
}

static bool
is_stub_section (const IsoElf *file, const GElf_Shdr *header)
{
  const char *name = iso_elf_section_name (file, header);

  return g_str_has_prefix (name, ".plt") || g_str_equal (name, ".iplt");
}

/* A library's first page fault is at the start of this code, which has no unwind rule. */
static void
add_whole_section (const IsoElf *file, const char *section, const char *name, IsoSymbolTable *stubs)
{
  GElf_Shdr header;

  if (iso_elf_section (file, section, &header) != NULL)
    iso_vector_push (&stubs->symbols,
                     (IsoSymbol){ header.sh_addr, header.sh_addr + header.sh_size, name, 0, true });
}

void
iso_elf_add_stubs (const IsoElf *file, const IsoSymbolTable *table, IsoSymbolTable *stubs)
{
  Slots slots = { 0 };

  add_whole_section (file, ".init", "_init", stubs);
  add_whole_section (file, ".fini", "_fini", stubs);
  read_slots (file, ".rela.plt", true, table, &slots);
  read_slots (file, ".rel.plt", false, table, &slots);
  read_slots (file, ".rela.dyn", false, table, &slots);
  read_slots (file, ".rel.dyn", false, table, &slots);
  for (Elf_Scn *section = NULL; (section = elf_nextscn (file->elf, section)) != NULL;) {
    GElf_Shdr header;

    if (gelf_getshdr (section, &header) != NULL && is_stub_section (file, &header))
      decode_stubs (file, section, &header, &slots, stubs);
  }
  iso_id_map_clear (&slots.by_address);
  iso_vector_free (&slots.names);
}
