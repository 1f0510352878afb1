#pragma once

#include "native/units.h"

/* The functions of one compilation unit, and the calls inlined into them. Each part of the unit is
 * walked once at most, when an address first falls into it. */
typedef struct IsoScopes IsoScopes;

typedef struct IsoFunctionName IsoFunctionName;

/* A function, or a call that was inlined. */
typedef struct {
  Dwarf_Die entry;
  IsoCodeRanges calls; /* those inlined directly here */
  bool expanded;
  const IsoFunctionName *name; /* the user's to fill */
} IsoScope;

IsoScopes *iso_scopes_new (Dwarf_Die *unit);
void iso_scopes_free (IsoScopes *scopes);

/* These give NULL if there is none. A scope lasts as long as its unit's. */
IsoScope *iso_scopes_function_at (IsoScopes *scopes, guint64 address);
IsoScope *iso_scopes_call_at (IsoScopes *scopes, IsoScope *caller, guint64 address);

/* An address in a copy of the function that wasn't inlined, or 0. */
guint64 iso_scopes_find_standalone (IsoScopes *scopes, Dwarf_Die *call);

/* The declaration that a function's entry, or a call's, refers to in the end. */
Dwarf_Die iso_entry_declaration (Dwarf_Die *entry);
