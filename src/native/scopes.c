#include "native/scopes.h"

#include "base/arena.h"
#include "base/id-hash.h"

#include <dwarf.h>

#define MAX_REFERENCES 8

/* Compilers nest far less. Each level of a walk can cost a pass over all that is below it. */
#define MAX_NESTING 64

struct IsoScopes {
  Dwarf_Die unit;
  ISO_VECTOR (IsoScope *) all; /* indexed by the owners of ranges */
  IsoArena arena;
  IsoCodeRanges functions; /* that are described in no type or function */
  IsoCodeRanges all_functions;
  bool searched_everywhere;
  IsoIdMap standalone; /* from a declaration to one of the functions, plus one */
};

typedef bool (*Enters) (int tag);

static bool
is_namespace (int tag)
{
  return tag == DW_TAG_namespace || tag == DW_TAG_module;
}

static bool
is_block (int tag)
{
  return tag == DW_TAG_lexical_block || tag == DW_TAG_try_block || tag == DW_TAG_catch_block;
}

static bool
may_hold_functions (int tag)
{
  return is_namespace (tag) || is_block (tag) || tag == DW_TAG_subprogram ||
         tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type ||
         tag == DW_TAG_enumeration_type;
}

static void
add_scope (IsoScopes *scopes, Dwarf_Die *entry, IsoCodeRanges *ranges)
{
  if (!iso_code_ranges_add (ranges, entry, scopes->all.len))
    return;

  IsoScope *scope = iso_arena_alloc (&scopes->arena, sizeof *scope);

  *scope = (IsoScope){ *entry };
  iso_vector_push (&scopes->all, scope);
}

/* Makes a scope of each entry below `root` that has the wanted tag, and code. */
static void
collect (IsoScopes *scopes, Dwarf_Die *root, int wanted, Enters enters, IsoCodeRanges *ranges)
{
  Dwarf_Die path[MAX_NESTING];
  int depth = dwarf_child (root, &path[0]) == 0 ? 0 : -1;

  while (depth >= 0) {
    int tag = dwarf_tag (&path[depth]);

    if (tag == wanted)
      add_scope (scopes, &path[depth], ranges);
    if (enters (tag) && depth + 1 < MAX_NESTING &&
        dwarf_child (&path[depth], &path[depth + 1]) == 0) {
      depth++;
      continue;
    }
    while (depth >= 0 && dwarf_siblingof (&path[depth], &path[depth]) != 0)
      depth--;
  }
  iso_code_ranges_sort (ranges);
}

IsoScopes *
iso_scopes_new (Dwarf_Die *unit)
{
  IsoScopes *scopes = g_new0 (IsoScopes, 1);

  scopes->unit = *unit;
  collect (scopes, unit, DW_TAG_subprogram, is_namespace, &scopes->functions);
  return scopes;
}

void
iso_scopes_free (IsoScopes *scopes)
{
  for (gsize i = 0; i < scopes->all.len; i++)
    iso_vector_free (&scopes->all.data[i]->calls);
  iso_vector_free (&scopes->all);
  iso_vector_free (&scopes->functions);
  iso_vector_free (&scopes->all_functions);
  iso_id_map_clear (&scopes->standalone);
  iso_arena_clear (&scopes->arena);
  g_free (scopes);
}

static IsoScope *
scope_at (const IsoScopes *scopes, const IsoCodeRanges *ranges, guint64 address)
{
  const IsoCodeRange *range = iso_code_ranges_find (ranges, address);

  return range != NULL ? scopes->all.data[range->owner] : NULL;
}

/* Lambdas and the methods of local classes are described inside other functions. Looking there
 * means reading most of the unit. */
static const IsoCodeRanges *
get_all_functions (IsoScopes *scopes)
{
  if (!scopes->searched_everywhere)
    collect (scopes, &scopes->unit, DW_TAG_subprogram, may_hold_functions, &scopes->all_functions);
  scopes->searched_everywhere = true;
  return &scopes->all_functions;
}

IsoScope *
iso_scopes_function_at (IsoScopes *scopes, guint64 address)
{
  IsoScope *function = scope_at (scopes, &scopes->functions, address);

  return function != NULL ? function : scope_at (scopes, get_all_functions (scopes), address);
}

IsoScope *
iso_scopes_call_at (IsoScopes *scopes, IsoScope *caller, guint64 address)
{
  if (!caller->expanded)
    collect (scopes, &caller->entry, DW_TAG_inlined_subroutine, is_block, &caller->calls);
  caller->expanded = true;
  return scope_at (scopes, &caller->calls, address);
}

Dwarf_Die
iso_entry_declaration (Dwarf_Die *entry)
{
  Dwarf_Die declaration = *entry, next;
  Dwarf_Attribute reference;

  for (int i = 0; i < MAX_REFERENCES; i++) {
    if ((dwarf_attr (&declaration, DW_AT_abstract_origin, &reference) == NULL &&
         dwarf_attr (&declaration, DW_AT_specification, &reference) == NULL) ||
        dwarf_formref_die (&reference, &next) == NULL)
      break;
    declaration = next;
  }
  return declaration;
}

static guint64
declaration_key (Dwarf_Die *entry)
{
  return (guintptr) iso_entry_declaration (entry).addr;
}

static bool
is_written_in_c (Dwarf_Die *unit)
{
  int language = dwarf_srclang (unit);

  return language == DW_LANG_C89 || language == DW_LANG_C99 || language == DW_LANG_C11 ||
         language == DW_LANG_Mips_Assembler;
}

guint64
iso_scopes_find_standalone (IsoScopes *scopes, Dwarf_Die *call)
{
  const IsoCodeRanges *functions =
      is_written_in_c (&scopes->unit) ? &scopes->functions : get_all_functions (scopes);

  if (scopes->standalone.n_used == 0) {
    for (gsize i = 0; i < functions->len; i++) {
      IsoScope *function = scopes->all.data[functions->data[i].owner];

      *iso_id_map_place (&scopes->standalone, declaration_key (&function->entry)) = i + 1;
    }
  }

  guint32 id = iso_id_map_get (&scopes->standalone, declaration_key (call));

  return id != 0 ? functions->data[id - 1].start : 0;
}
