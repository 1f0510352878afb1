#include "native/entry-names.h"

#include "native/demangle.h"
#include "native/ranges.h"
#include "native/scopes.h"

#include <dwarf.h>

#define MAX_QUALIFIERS 32

typedef struct {
  guint64 offset;
  Dwarf_Die entry;
} Child;

IsoFamilies *
iso_families_new (void)
{
  return g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
}

static GArray *
children_of (IsoFamilies *families, Dwarf_Die *parent)
{
  GArray *children = g_hash_table_lookup (families, parent->addr);
  Child child;

  if (children != NULL)
    return children;
  children = g_array_new (FALSE, FALSE, sizeof (Child));
  g_hash_table_insert (families, parent->addr, children);
  for (int status = dwarf_child (parent, &child.entry); status == 0;
       status = dwarf_siblingof (&child.entry, &child.entry)) {
    child.offset = dwarf_dieoffset (&child.entry);
    g_array_append_val (children, child);
  }
  return children;
}

/* False at the top of a unit. Entries are stored depth first, so an entry lies inside the last
 * child that starts before it. */
static bool
find_parent (IsoFamilies *families, Dwarf_Die *entry, Dwarf_Die *parent)
{
  guint64 offset = dwarf_dieoffset (entry);
  int depth = 0;

  if (dwarf_diecu (entry, parent, NULL, NULL) == NULL)
    return false;
  for (; depth < MAX_QUALIFIERS; depth++) {
    GArray *children = children_of (families, parent);
    gsize n = iso_count_starts (children->data, children->len, sizeof (Child), offset);
    Child *child = n > 0 ? &g_array_index (children, Child, n - 1) : NULL;

    if (child == NULL || child->offset == offset)
      break;
    *parent = child->entry;
  }
  return depth > 0;
}

Dwarf_Die
iso_entry_with_place (IsoFamilies *families, Dwarf_Die *entry)
{
  if (dwarf_hasattr_integrate (entry, DW_AT_decl_file))
    return *entry;

  Dwarf_Die declaration = iso_entry_declaration (entry), parent;

  return find_parent (families, &declaration, &parent) && dwarf_tag (&parent) != DW_TAG_namespace
             ? parent
             : *entry;
}

char *
iso_entry_demangled_name (Dwarf_Die *entry)
{
  const char *symbol = iso_entry_string (entry, DW_AT_linkage_name);

  if (symbol == NULL)
    symbol = iso_entry_string (entry, DW_AT_MIPS_linkage_name);
  return symbol != NULL ? iso_demangle (symbol) : NULL;
}

/* A lambda's class has no name, and its line tells it from its neighbours. */
static char *
own_name (Dwarf_Die *entry)
{
  guint line = iso_entry_number (entry, DW_AT_decl_line);
  const char *name = iso_entry_string (entry, DW_AT_name);

  if (name != NULL)
    return g_strdup (name);
  if (dwarf_tag (entry) == DW_TAG_namespace)
    return g_strdup ("(anonymous namespace)");
  return g_strdup_printf ("{lambda:%u}", line);
}

char *
iso_entry_qualified_name (IsoFamilies *families, Dwarf_Die *entry)
{
  Dwarf_Die inner = iso_entry_declaration (entry), outer;
  GString *name = g_string_new (iso_entry_string (entry, DW_AT_name));
  bool complete = name->len == 0;

  for (int i = 0; i < MAX_QUALIFIERS && !complete && find_parent (families, &inner, &outer); i++) {
    inner = iso_entry_declaration (&outer);
    if (dwarf_tag (&outer) == DW_TAG_lexical_block)
      continue;

    g_autofree char *qualifier = iso_entry_demangled_name (&outer);

    complete = qualifier != NULL;
    if (!complete)
      qualifier = own_name (&outer);
    g_string_prepend (g_string_prepend (name, "::"), qualifier);
  }
  return g_string_free (name, FALSE);
}
