#include "native/elf-symbols.h"

#define VERSION_HIDDEN 0x8000

static bool
labels_code (const GElf_Sym *symbol, const char *name)
{
  int type = GELF_ST_TYPE (symbol->st_info);

  /* Arm marks where code and data alternate with symbols such as "$x". */
  return (type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_NOTYPE) && name != NULL &&
         name[0] != '\0' && name[0] != '$' && !g_str_has_prefix (name, ".L");
}

/* A version that isn't the default one is kept only for old programs. The full table says that in
 * the name, and the dynamic one beside it. */
static guint8
rank_of (const GElf_Sym *symbol, const char *name, GElf_Versym version)
{
  const char *at = strchr (name, '@');

  if ((at != NULL && at[1] != '@') || (version & VERSION_HIDDEN))
    return 0;
  return GELF_ST_BIND (symbol->st_info) == STB_LOCAL ? 1 : 2;
}

static void
add_symbol (const IsoElf *file, const GElf_Sym *symbol, const char *name, GElf_Versym version,
            IsoSymbolTable *table)
{
  GElf_Shdr home;

  if (!labels_code (symbol, name) ||
      gelf_getshdr (elf_getscn (file->elf, symbol->st_shndx), &home) == NULL ||
      !(home.sh_flags & SHF_EXECINSTR))
    return;

  /* In a kernel module every section starts at 0, and only .text has a known place in memory. */
  if (file->header.e_type == ET_REL && !g_str_equal (iso_elf_section_name (file, &home), ".text"))
    return;

  guint64 thumb_bit = file->header.e_machine == EM_ARM ? 1 : 0;
  guint64 start = symbol->st_value & ~thumb_bit;
  guint64 end = symbol->st_size > 0 ? start + symbol->st_size : home.sh_addr + home.sh_size;

  if (start < end)
    iso_vector_push (&table->symbols,
                     (IsoSymbol){ start, end, name, rank_of (symbol, name, version),
                                  symbol->st_size > 0,
                                  GELF_ST_BIND (symbol->st_info) == STB_WEAK });
}

/* The symbols of the first section of a type, and the index of the section with their names. */
static Elf_Data *
find_table (const IsoElf *file, guint32 type, gsize *names)
{
  for (Elf_Scn *section = NULL; (section = elf_nextscn (file->elf, section)) != NULL;) {
    GElf_Shdr header;

    if (gelf_getshdr (section, &header) != NULL && header.sh_type == type) {
      *names = header.sh_link;
      return elf_getdata (section, NULL);
    }
  }
  return NULL;
}

bool
iso_elf_add_symbols (const IsoElf *file, guint32 table_type, IsoSymbolTable *table)
{
  gsize names = 0;
  Elf_Data *versions = table_type == SHT_DYNSYM ? find_table (file, SHT_GNU_versym, &names) : NULL;
  Elf_Data *data = find_table (file, table_type, &names);
  GElf_Sym symbol;

  for (int i = 1; gelf_getsym (data, i, &symbol) != NULL; i++) {
    GElf_Versym version = 0;

    gelf_getversym (versions, i, &version);
    add_symbol (file, &symbol, elf_strptr (file->elf, names, symbol.st_name), version, table);
  }
  return data != NULL;
}

bool
iso_elf_find_symbol (const IsoElf *file, const char *name, guint64 *address)
{
  gsize names = 0;
  Elf_Data *data = find_table (file, SHT_SYMTAB, &names);
  GElf_Sym symbol;

  for (int i = 1; gelf_getsym (data, i, &symbol) != NULL; i++) {
    if (g_strcmp0 (elf_strptr (file->elf, names, symbol.st_name), name) == 0) {
      *address = symbol.st_value;
      return true;
    }
  }
  return false;
}
