#include "native/elf-file.h"

#include "base/error.h"
#include "native/search.h"
#include "native/shrinking.h"

#include <elfutils/libdwelf.h>
#include <glib/gi18n.h>
#include <libdeflate.h>
#include <zstd.h>

#define COMPRESSED_WITH_ZSTD 2

/* Deflate can do no better than this, and no real section does with zstd. */
#define MAX_COMPRESSION_RATIO 1032

static IsoElf *
new_file (void)
{
  static gsize initialised;

  if (g_once_init_enter (&initialised)) {
    elf_version (EV_CURRENT);
    g_once_init_leave (&initialised, 1);
  }

  IsoElf *file = g_new0 (IsoElf, 1);

  file->inflated = g_ptr_array_new_with_free_func (g_free);
  return file;
}

static bool
read_header (IsoElf *file)
{
  const void *build_id = NULL;

  if (file->elf == NULL || gelf_getehdr (file->elf, &file->header) == NULL)
    return false;

  ssize_t length = dwelf_elf_gnu_build_id (file->elf, &build_id);

  file->build_id = iso_build_id_to_hex (build_id, CLAMP (length, 0, 64));
  return true;
}

IsoElf *
iso_elf_open (const char *path, GError **error)
{
  g_autoptr (IsoElf) file = new_file ();

  file->source = iso_source_open_regular (path, error);
  if (file->source == NULL)
    return NULL;

  /* Mapped, because only a small part of a large binary is ever looked at. */
  iso_survive_shrinking_files ();
  if (file->source->size > 0)
    file->elf = elf_begin (file->source->fd, ELF_C_READ_MMAP, NULL);
  if (!read_header (file)) {
    iso_fail (error, ISO_ERROR_UNRECOGNISED, _ ("%s: not an ELF program or library"),
              file->source->name);
    return NULL;
  }
  file->path = g_strdup (file->source->path);
  file->stamp = iso_file_stamp (file->source);

  /* A recording can name more binaries than a process may keep open. */
  if (iso_elf_section (file, ".debug_addr", NULL) == NULL &&
      elf_cntl (file->elf, ELF_C_FDDONE) == 0)
    g_clear_pointer (&file->source, iso_source_free);
  return g_steal_pointer (&file);
}

IsoElf *
iso_elf_new (GBytes *image)
{
  g_autoptr (IsoElf) file = new_file ();

  file->image = image;
  file->elf = elf_memory ((char *) g_bytes_get_data (image, NULL), g_bytes_get_size (image));
  return read_header (file) ? g_steal_pointer (&file) : NULL;
}

void
iso_elf_free (IsoElf *file)
{
  elf_end (file->elf);
  g_clear_pointer (&file->source, iso_source_free);
  g_clear_pointer (&file->image, g_bytes_unref);
  g_ptr_array_unref (file->inflated);
  g_free (file->path);
  g_free (file->build_id);
  g_free (file);
}

const char *
iso_elf_section_name (const IsoElf *file, const GElf_Shdr *header)
{
  size_t names;
  const char *name = elf_getshdrstrndx (file->elf, &names) == 0
                         ? elf_strptr (file->elf, names, header->sh_name)
                         : NULL;

  return name != NULL ? name : "";
}

Elf_Scn *
iso_elf_section (const IsoElf *file, const char *name, GElf_Shdr *header)
{
  GElf_Shdr unwanted;

  if (header == NULL)
    header = &unwanted;
  for (Elf_Scn *section = NULL; (section = elf_nextscn (file->elf, section)) != NULL;) {
    if (gelf_getshdr (section, header) != NULL && header->sh_type != SHT_NOBITS &&
        g_str_equal (iso_elf_section_name (file, header), name))
      return section;
  }
  return NULL;
}

static bool
inflate (guint32 method, IsoBytes packed, void *plain, gsize size)
{
  if (method == COMPRESSED_WITH_ZSTD)
    return ZSTD_decompress (plain, size, packed.at, iso_bytes_left (&packed)) == size;

  struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor ();
  bool inflated = method == ELFCOMPRESS_ZLIB && inflater != NULL &&
                  libdeflate_zlib_decompress (inflater, packed.at, iso_bytes_left (&packed), plain,
                                              size, NULL) == LIBDEFLATE_SUCCESS;

  libdeflate_free_decompressor (inflater);
  return inflated;
}

/* libelf's own inflating takes three times as long, which for the C library's debug file is more
 * than all the rest of opening a small recording. */
bool
iso_elf_inflate (const IsoElf *file, Elf_Scn *section)
{
  Elf_Data *data = elf_getdata (section, NULL), *raw = elf_rawdata (section, NULL);
  GElf_Shdr header;
  GElf_Chdr packing;

  if (data == NULL || raw == NULL || gelf_getshdr (section, &header) == NULL ||
      gelf_getchdr (section, &packing) == NULL ||
      packing.ch_size / MAX_COMPRESSION_RATIO > data->d_size)
    return false;

  IsoBytes packed = iso_elf_bytes (file, data->d_buf, data->d_size);
  g_autofree void *plain = g_try_malloc (packing.ch_size);

  iso_bytes_skip (&packed, gelf_fsize (file->elf, ELF_T_CHDR, 1, EV_CURRENT));
  header.sh_flags &= ~(GElf_Xword) SHF_COMPRESSED;
  header.sh_size = packing.ch_size;
  if (plain == NULL || !inflate (packing.ch_type, packed, plain, packing.ch_size) ||
      !gelf_update_shdr (section, &header))
    return false;
  data->d_type = ELF_T_BYTE;
  data->d_size = packing.ch_size;
  data->d_buf = plain;

  /* Newer versions of libdw read the raw data instead. Both descriptors are the caller's to change:
   * libelf keeps its own pointers to whatever it has to free. */
  *raw = *data;
  g_ptr_array_add (file->inflated, g_steal_pointer (&plain));
  return true;
}

Elf_Data *
iso_elf_section_data (const IsoElf *file, const char *name)
{
  GElf_Shdr header;
  Elf_Scn *section = iso_elf_section (file, name, &header);

  if (section == NULL || ((header.sh_flags & SHF_COMPRESSED) && !iso_elf_inflate (file, section)))
    return NULL;

  Elf_Data *data = elf_getdata (section, NULL);

  return data != NULL && data->d_buf != NULL ? data : NULL;
}

bool
iso_elf_has_dwarf (const IsoElf *file)
{
  return iso_elf_section (file, ".debug_info", NULL) != NULL ||
         iso_elf_section (file, ".zdebug_info", NULL) != NULL;
}

IsoBytes
iso_elf_bytes (const IsoElf *file, const void *start, gsize length)
{
  bool big_endian = file->header.e_ident[EI_DATA] == ELFDATA2MSB;

  return iso_bytes (start, length, big_endian != (G_BYTE_ORDER == G_BIG_ENDIAN));
}
