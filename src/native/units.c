#include "native/units.h"

#include "native/ranges.h"

#include <dwarf.h>

bool
iso_code_ranges_add (IsoCodeRanges *ranges, Dwarf_Die *entry, guint64 owner)
{
  gsize n_before = ranges->len;
  Dwarf_Addr base, start, end;

  if (!dwarf_hasattr (entry, DW_AT_low_pc) && !dwarf_hasattr (entry, DW_AT_ranges))
    return false;
  for (ptrdiff_t at = 0; (at = dwarf_ranges (entry, at, &base, &start, &end)) > 0;) {
    /* Linkers move the code that they discard to address 0 or 1. */
    if (start > 1 && start < end)
      iso_vector_push (ranges, (IsoCodeRange){ start, end, owner });
  }
  return ranges->len > n_before;
}

void
iso_code_ranges_sort (IsoCodeRanges *ranges)
{
  gsize n_kept = 0;

  iso_vector_sort_starts (ranges);
  for (gsize i = 0; i < ranges->len; i++) {
    if (n_kept == 0 || ranges->data[i].end > ranges->data[n_kept - 1].end)
      ranges->data[n_kept++] = ranges->data[i];
  }
  ranges->len = n_kept;
}

const IsoCodeRange *
iso_code_ranges_find (const IsoCodeRanges *ranges, guint64 address)
{
  gsize n = iso_vector_count_starts (ranges, address);

  return n > 0 && address < ranges->data[n - 1].end ? &ranges->data[n - 1] : NULL;
}

/* .debug_aranges would be quicker, but clang leaves it out. */
void
iso_unit_index_fill (IsoUnitIndex *index, Dwarf *dwarf)
{
  Dwarf_Die entry;
  guint8 type;

  for (Dwarf_CU *unit = NULL;
       dwarf_get_units (dwarf, unit, &unit, NULL, &type, &entry, NULL) == 0;) {
    if (type == DW_UT_compile || type == DW_UT_skeleton)
      iso_code_ranges_add (index, &entry, dwarf_dieoffset (&entry));
  }
  iso_code_ranges_sort (index);
}

const char *
iso_entry_string (Dwarf_Die *entry, unsigned attribute)
{
  Dwarf_Attribute value;

  return dwarf_formstring (dwarf_attr_integrate (entry, attribute, &value));
}

guint64
iso_entry_number (Dwarf_Die *entry, unsigned attribute)
{
  Dwarf_Attribute value;
  Dwarf_Word number;

  return dwarf_formudata (dwarf_attr_integrate (entry, attribute, &value), &number) == 0 ? number
                                                                                         : 0;
}

static bool
is_special_file (const char *base, const char *folder, const char *name)
{
  g_autofree char *path = g_path_is_absolute (name) ? g_strdup (name)
                          : g_path_is_absolute (folder)
                              ? g_build_filename (folder, name, NULL)
                              : g_build_filename (base, folder, name, NULL);

  return g_file_test (path, G_FILE_TEST_EXISTS) && !g_file_test (path, G_FILE_TEST_IS_REGULAR);
}

static const char *
own_string (Dwarf_Die *entry, unsigned attribute)
{
  Dwarf_Attribute value;

  return dwarf_formstring (dwarf_attr (entry, attribute, &value));
}

const char *
iso_unit_split_name (Dwarf_Die *unit)
{
  const char *name = own_string (unit, DW_AT_dwo_name);

  return name != NULL ? name : own_string (unit, DW_AT_GNU_dwo_name);
}

Dwarf_Die
iso_unit_contents (Dwarf_Die *unit, const char *debug_file_path)
{
  const char *name = iso_unit_split_name (unit);
  const char *folder = own_string (unit, DW_AT_comp_dir);
  Dwarf_Die split;

  if (name == NULL || debug_file_path == NULL)
    return *unit;

  /* libdw opens these paths without looking, and would wait for ever on a FIFO. */
  g_autofree char *real_path = realpath (debug_file_path, NULL);
  g_autofree char *base = g_path_get_dirname (real_path != NULL ? real_path : debug_file_path);
  g_autofree char *package = g_strconcat (real_path != NULL ? real_path : "", ".dwp", NULL);

  if (is_special_file (base, "", name) || is_special_file (base, "", package) ||
      (folder != NULL && is_special_file (base, folder, name)) ||
      dwarf_cu_info (unit->cu, NULL, NULL, NULL, &split, NULL, NULL, NULL) != 0 ||
      split.addr == NULL)
    return *unit;
  return split;
}
