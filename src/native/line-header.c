#include "native/line-header.h"

#include "native/elf-file.h"

#include <dwarf.h>

typedef struct {
  IsoElf file;
  IsoBytes bytes;
  gsize offset_size;
} Reader;

/* libdw has inflated those that it knows, whatever their names still say. */
static IsoBytes
find_section (const IsoElf *file, const char *name)
{
  static const char *const spellings[][2] = { { ".", "" }, { ".z", "" }, { ".", ".dwo" } };

  for (gsize i = 0; i < G_N_ELEMENTS (spellings); i++) {
    g_autofree char *spelled = g_strconcat (spellings[i][0], name, spellings[i][1], NULL);
    Elf_Data *data = iso_elf_section_data (file, spelled);

    if (data != NULL)
      return iso_elf_bytes (file, data->d_buf, data->d_size);
  }
  return (IsoBytes){ 0 };
}

typedef struct {
  IsoBytes of_lines;
  IsoBytes general;
} Strings;

static IsoText
string_at (IsoBytes section, guint64 offset)
{
  iso_bytes_skip (&section, offset);
  return iso_bytes_text (&section);
}

/* Sets the one field of the result that suits the form. */
static IsoLineFile
read_value (Reader *reader, guint64 form, const Strings *strings)
{
  IsoBytes *bytes = &reader->bytes;

  bytes->overrun |= iso_bytes_left (bytes) == 0;
  switch (form) {
  case DW_FORM_string:
    return (IsoLineFile){ iso_bytes_text (bytes) };
  case DW_FORM_strp:
  case DW_FORM_line_strp:
    return (IsoLineFile){ string_at (form == DW_FORM_strp ? strings->general : strings->of_lines,
                                     iso_bytes_number (bytes, reader->offset_size)) };
  case DW_FORM_udata:
    return (IsoLineFile){ .folder = iso_bytes_varint (bytes) };
  case DW_FORM_data1:
    return (IsoLineFile){ .folder = iso_bytes_u8 (bytes) };
  case DW_FORM_data2:
    return (IsoLineFile){ .folder = iso_bytes_u16 (bytes) };
  case DW_FORM_data4:
    return (IsoLineFile){ .folder = iso_bytes_u32 (bytes) };
  case DW_FORM_data8:
    return (IsoLineFile){ .folder = iso_bytes_u64 (bytes) };
  case DW_FORM_data16:
    return (IsoLineFile){ .md5 = iso_bytes_take (bytes, 1, ISO_MD5_BYTES).at };
  case DW_FORM_block:
    iso_bytes_skip (bytes, iso_bytes_varint (bytes));
    return (IsoLineFile){ 0 };
  default:
    bytes->overrun = true;
    return (IsoLineFile){ 0 };
  }
}

/* Since DWARF 5, the folders and the files are each a list of columns followed by rows. */
static void
read_table (Reader *reader, const Strings *strings, IsoLineFiles *list)
{
  IsoBytes *bytes = &reader->bytes;
  guint8 n_columns = iso_bytes_u8 (bytes);
  IsoBytes columns = *bytes;

  for (guint i = 0; i < n_columns * 2U; i++)
    iso_bytes_varint (bytes);
  for (guint64 n_rows = iso_bytes_varint (bytes); n_rows > 0 && n_columns > 0 && !bytes->overrun;
       n_rows--) {
    IsoBytes column = columns;
    IsoLineFile row = { 0 };

    for (guint i = 0; i < n_columns; i++) {
      guint64 content = iso_bytes_varint (&column);
      IsoLineFile value = read_value (reader, iso_bytes_varint (&column), strings);

      if (content == DW_LNCT_path)
        row.name = value.name;
      else if (content == DW_LNCT_directory_index)
        row.folder = value.folder;
      else if (content == DW_LNCT_MD5)
        row.md5 = value.md5;
    }
    iso_vector_push (list, row);
  }
}

/* Before that they count from 1, and end with an empty name. Folder 0 is the unit's. */
static void
read_list (IsoBytes *bytes, bool of_files, IsoLineFiles *list)
{
  iso_vector_extend (list, 1);
  for (IsoText name; !iso_text_is_empty (name = iso_bytes_text (bytes));) {
    iso_vector_push (list, (IsoLineFile){ name, of_files ? iso_bytes_varint (bytes) : 0 });
    for (int i = 0; of_files && i < 2; i++)
      iso_bytes_varint (bytes); /* its time and size */
  }
}

static bool
read_header (Reader *reader, IsoBytes section, IsoLineHeader *header)
{
  guint64 size = iso_bytes_u32 (&section);

  reader->offset_size = size == G_MAXUINT32 ? 8 : 4;

  IsoBytes table =
      iso_bytes_take (&section, size == G_MAXUINT32 ? iso_bytes_u64 (&section) : size, 1);
  guint16 version = iso_bytes_u16 (&table);
  IsoBytes *bytes = &reader->bytes;

  if (version < 2 || version > 5)
    return false;
  iso_bytes_skip (&table, version == 5 ? 2 : 0); /* the sizes of addresses and segments */
  *bytes = iso_bytes_take (&table, iso_bytes_number (&table, reader->offset_size), 1);
  header->program = table;
  header->instruction_size = iso_bytes_u8 (bytes);
  iso_bytes_skip (bytes, version >= 4 ? 2 : 1); /* about bundles of instructions, and statements */
  header->line_base = (gint8) iso_bytes_u8 (bytes);
  header->line_range = iso_bytes_u8 (bytes);
  header->n_operands = iso_bytes_take (bytes, (guint64) iso_bytes_u8 (bytes) - 1, 1);
  if (version == 5) {
    Strings strings = { find_section (&reader->file, "debug_line_str"),
                        find_section (&reader->file, "debug_str") };

    read_table (reader, &strings, &header->folders);
    read_table (reader, &strings, &header->files);
  } else {
    read_list (bytes, false, &header->folders);
    read_list (bytes, true, &header->files);
  }
  return !bytes->overrun && header->line_range > 0;
}

/* A split unit has the table of its skeleton, where libdw finds the attribute. */
void
iso_line_header_read (IsoLineHeader *header, Dwarf_Die *unit)
{
  Reader reader = { 0 };
  Dwarf_Attribute attribute;
  Dwarf_Word offset;

  *header = (IsoLineHeader){ 0 };
  if (dwarf_formudata (dwarf_attr_integrate (unit, DW_AT_stmt_list, &attribute), &offset) != 0)
    return;
  reader.file.elf = dwarf_getelf (dwarf_cu_getdwarf (attribute.cu));
  gelf_getehdr (reader.file.elf, &reader.file.header);

  IsoBytes section = find_section (&reader.file, "debug_line");

  iso_bytes_skip (&section, offset);
  if (!read_header (&reader, section, header))
    iso_line_header_clear (header);
}

void
iso_line_header_clear (IsoLineHeader *header)
{
  iso_vector_free (&header->folders);
  iso_vector_free (&header->files);
  *header = (IsoLineHeader){ 0 };
}

char *
iso_line_header_path (const IsoLineHeader *header, guint64 file)
{
  if (file >= header->files.len || iso_text_is_empty (header->files.data[file].name))
    return NULL;

  IsoText name = header->files.data[file].name;
  guint64 index = header->files.data[file].folder;
  IsoText folder = index < header->folders.len ? header->folders.data[index].name : (IsoText){ 0 };
  GString *path = g_string_new (NULL);

  if (name.start[0] != '/' && !iso_text_is_empty (folder))
    g_string_append_c (g_string_append_len (path, folder.start, iso_text_length (folder)), '/');
  return g_string_free (g_string_append_len (path, name.start, iso_text_length (name)), false);
}
