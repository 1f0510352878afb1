/* libdw tells the range of a row of the unwind table, but not that of a whole function. */

#include "base/id-hash.h"
#include "native/elf-symbols.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

/* What a common entry says about the functions that refer to it: an encoding, and these. */
enum { KNOWN = 1 << 8, SIGNAL_TRAMPOLINE = 1 << 9 };

static guint64
take_encoded (const IsoElf *file, IsoBytes *bytes, guint8 encoding)
{
  switch (encoding & 0x0f) {
  case DW_EH_PE_absptr:
    return iso_bytes_number (bytes, file->header.e_ident[EI_CLASS] == ELFCLASS32 ? 4 : 8);
  case DW_EH_PE_udata4:
    return iso_bytes_u32 (bytes);
  case DW_EH_PE_sdata4:
    return (gint32) iso_bytes_u32 (bytes);
  case DW_EH_PE_udata8:
  case DW_EH_PE_sdata8:
    return iso_bytes_u64 (bytes);
  default:
    bytes->overrun = true;
    return 0;
  }
}

static guint32
read_common_entry (const IsoElf *file, const Dwarf_CIE *entry)
{
  IsoBytes data = iso_elf_bytes (file, entry->augmentation_data, entry->augmentation_data_size);
  guint32 traits = KNOWN;

  for (const char *letter = entry->augmentation; *letter != '\0'; letter++) {
    if (*letter == 'R')
      traits |= iso_bytes_u8 (&data);
    else if (*letter == 'L')
      iso_bytes_skip (&data, 1);
    else if (*letter == 'P')
      take_encoded (file, &data, iso_bytes_u8 (&data));
    else if (*letter == 'S')
      traits |= SIGNAL_TRAMPOLINE;
  }
  return traits;
}

static void
add_function (const IsoElf *file, const Dwarf_FDE *entry, guint64 entry_address, guint32 traits,
              IsoSymbolTable *table)
{
  IsoBytes bytes = iso_elf_bytes (file, entry->start, entry->end - entry->start);
  guint64 start = take_encoded (file, &bytes, traits);
  guint64 length = take_encoded (file, &bytes, traits);

  if ((traits & 0x70) == DW_EH_PE_pcrel)
    start += entry_address;
  if (traits != 0 && !bytes.overrun && start < start + length)
    iso_vector_push (&table->symbols, (IsoSymbol){ start, start + length, NULL,
                                                   (traits & SIGNAL_TRAMPOLINE) != 0, true });
}

void
iso_elf_add_unwind_ranges (const IsoElf *file, IsoSymbolTable *table)
{
  g_auto (IsoIdMap) traits = { 0 };
  Elf_Data *data = iso_elf_section_data (file, ".eh_frame");
  GElf_Shdr header;
  Dwarf_CFI_Entry entry;
  Dwarf_Off next;

  if (data == NULL || iso_elf_section (file, ".eh_frame", &header) == NULL)
    return;
  for (Dwarf_Off offset = 0;
       dwarf_next_cfi (file->header.e_ident, data, true, offset, &next, &entry) == 0;
       offset = next) {
    if (dwarf_cfi_cie_p (&entry))
      *iso_id_map_place (&traits, offset) = read_common_entry (file, &entry.cie);
    else
      add_function (file, &entry.fde, header.sh_addr + (entry.fde.start - (guint8 *) data->d_buf),
                    iso_id_map_get (&traits, entry.fde.CIE_pointer), table);
  }
}
