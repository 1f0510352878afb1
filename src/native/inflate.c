/* libelf's own inflating takes three times as long, which for the C library's debug file is more
 * than all the rest of opening a small recording. */

#include "native/inflate.h"

#include "base/heap.h"
#include "base/parallel.h"
#include "base/vector.h"

#include <libdeflate.h>
#include <zstd.h>

#define COMPRESSED_WITH_ZSTD 2

/* Deflate can do no better than this, and no real section does with zstd. */
#define MAX_COMPRESSION_RATIO 1032

#define ALIGNMENT 16

/* A section as the image is to have it. */
typedef struct {
  GElf_Shdr header;
  IsoBytes content;
  guint32 method; /* 0 if it is plain already */
} Section;

typedef ISO_VECTOR (Section) Sections;

/* Those about variables and macros are large, and nothing here reads them. */
static bool
is_needed (const char *name)
{
  return (g_str_has_prefix (name, ".debug_") || g_str_has_prefix (name, ".gnu_debug")) &&
         !g_str_has_prefix (name, ".debug_loc") && !g_str_has_prefix (name, ".debug_mac") &&
         !g_str_has_prefix (name, ".debug_pub") && !g_str_equal (name, ".debug_aranges");
}

/* What is left out stays as an empty section, so that the others keep their numbers. */
static Section
plan_section (const IsoElf *file, Elf_Scn *section, size_t names)
{
  Section plan = { 0 };
  GElf_Shdr *header = &plan.header;
  GElf_Chdr packing;
  Elf_Data *data = NULL;

  if (gelf_getshdr (section, header) != NULL && header->sh_type != SHT_NOBITS &&
      (elf_ndxscn (section) == names || is_needed (iso_elf_section_name (file, header))))
    data = elf_rawdata (section, NULL);
  if (data == NULL || data->d_buf == NULL)
    return (Section){ { .sh_type = SHT_NOBITS } };
  plan.content = iso_elf_bytes (file, data->d_buf, data->d_size);
  header->sh_size = data->d_size;
  if (!(header->sh_flags & SHF_COMPRESSED))
    return plan;
  if (gelf_getchdr (section, &packing) == NULL || packing.ch_type == 0 ||
      packing.ch_size / MAX_COMPRESSION_RATIO > data->d_size)
    return (Section){ { .sh_type = SHT_NOBITS } };
  iso_bytes_skip (&plan.content, gelf_fsize (file->elf, ELF_T_CHDR, 1, EV_CURRENT));
  plan.method = packing.ch_type;
  header->sh_flags &= ~(GElf_Xword) SHF_COMPRESSED;
  header->sh_size = packing.ch_size;
  return plan;
}

static bool
fill (const Section *section, char *plain)
{
  const IsoBytes *content = &section->content;
  gsize size = section->header.sh_size;

  if (section->method == 0)
    return memcpy (plain, content->at, size) != NULL;
  if (section->method == COMPRESSED_WITH_ZSTD)
    return ZSTD_decompress (plain, size, content->at, iso_bytes_left (content)) == size;

  struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor ();
  bool inflated = section->method == ELFCOMPRESS_ZLIB && inflater != NULL &&
                  libdeflate_zlib_decompress (inflater, content->at, iso_bytes_left (content),
                                              plain, size, NULL) == LIBDEFLATE_SUCCESS;

  libdeflate_free_decompressor (inflater);
  return inflated;
}

typedef struct {
  Sections *sections;
  char *image;
} Filling;

static bool
fill_section (gsize item, guint worker, void *context, GError **error)
{
  const Filling *filling = context;
  Section *section = &filling->sections->data[item];

  if (section->content.at != NULL && !fill (section, filling->image + section->header.sh_offset))
    section->header.sh_type = SHT_NOBITS;
  return true;
}

/* Writes one header in the file's own class and byte order. */
static void
put (const IsoElf *file, char *place, Elf_Type type, void *wide, void *narrow)
{
  Elf_Data from = { gelf_getclass (file->elf) == ELFCLASS64 ? wide : narrow, type, EV_CURRENT,
                    gelf_fsize (file->elf, type, 1, EV_CURRENT) };
  Elf_Data to = from;

  to.d_buf = place;
  gelf_xlatetof (file->elf, &to, &from, file->header.e_ident[EI_DATA]);
}

static void
put_section_header (const IsoElf *file, char *place, GElf_Shdr h)
{
  put (file, place, ELF_T_SHDR, &h,
       &(Elf32_Shdr){ h.sh_name, h.sh_type, h.sh_flags, h.sh_addr, h.sh_offset, h.sh_size,
                      h.sh_link, h.sh_info, h.sh_addralign, h.sh_entsize });
}

static void
put_file_header (const IsoElf *file, char *image)
{
  GElf_Ehdr h = file->header;
  Elf32_Ehdr narrow = { { 0 }, h.e_type,      h.e_machine, h.e_version, 0,
                        0,     sizeof h,      h.e_flags,   h.e_ehsize,  0,
                        0,     h.e_shentsize, h.e_shnum,   h.e_shstrndx };

  memcpy (narrow.e_ident, h.e_ident, EI_NIDENT);
  h.e_phoff = h.e_phnum = 0;
  h.e_shoff = sizeof h;
  put (file, image, ELF_T_EHDR, &h, &narrow);
}

/* The section headers follow the file's header, and the contents follow those. */
static GBytes *
make_image (const IsoElf *file, Sections *sections)
{
  gsize entry = gelf_fsize (file->elf, ELF_T_SHDR, 1, EV_CURRENT);
  gsize size = sizeof (GElf_Ehdr) + sections->len * entry;

  for (Section *section = sections->data + 1; section < sections->data + sections->len; section++) {
    section->header.sh_offset = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    size = section->header.sh_offset + section->header.sh_size;
  }

  char *image = g_try_malloc0 (size);

  if (image == NULL)
    return NULL;
  iso_prefer_huge_pages (image);
  iso_parallel_for (sections->len, fill_section, &(Filling){ sections, image }, NULL);
  put_file_header (file, image);
  for (gsize i = 0; i < sections->len; i++)
    put_section_header (file, image + sizeof (GElf_Ehdr) + i * entry, sections->data[i].header);
  return g_bytes_new_take (image, size);
}

static IsoElf *
inflate_file (const IsoElf *file)
{
  Sections sections = { 0 };
  bool compressed = false;
  size_t names;

  iso_vector_extend (&sections, 1);
  if (elf_getshdrstrndx (file->elf, &names) == 0 &&
      gelf_getshdr (elf_getscn (file->elf, 0), &sections.data[0].header) != NULL) {
    for (Elf_Scn *section = NULL; (section = elf_nextscn (file->elf, section)) != NULL;) {
      iso_vector_push (&sections, plan_section (file, section, names));
      compressed |= iso_vector_last (&sections).method != 0;
    }
  }

  GBytes *image = compressed ? make_image (file, &sections) : NULL;

  iso_vector_free (&sections);
  return image != NULL ? iso_elf_new (image) : NULL;
}

const IsoElf *
iso_elf_inflated (const IsoElf *file)
{
  IsoElf *owner = (IsoElf *) file;

  if (!file->tried_inflating)
    owner->inflated = inflate_file (file);
  owner->tried_inflating = true;
  return file->inflated != NULL ? file->inflated : file;
}
