#pragma once

#include "native/units.h"

/* The children of the entries that were looked into, since DWARF has no links to parents. */
typedef GHashTable IsoFamilies;

IsoFamilies *iso_families_new (void);

/* The entry that says where a function was declared. For a lambda, gcc says it of its class. */
Dwarf_Die iso_entry_with_place (IsoFamilies *families, Dwarf_Die *entry);

/* The demangled linkage name of a function, or NULL if it has none. */
char *iso_entry_demangled_name (Dwarf_Die *entry);

/* The name of a function in the source, after those of the namespaces, classes and functions around
 * it. gcc gives no linkage name to a function that other units can't call. */
char *iso_entry_qualified_name (IsoFamilies *families, Dwarf_Die *entry);
