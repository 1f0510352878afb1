#include "native/resolver.h"

#include "native/binary-private.h"
#include "native/demangle.h"
#include "native/dwarf-package.h"
#include "native/entry-names.h"
#include "native/folding.h"
#include "native/scopes.h"
#include "native/source-files.h"

#include <dwarf.h>
#include <glib/gi18n.h>
#include <inttypes.h>

#define MAX_INLINE_DEPTH 1024

typedef struct {
  Dwarf_Die entry;
  IsoScopes *scopes;
  GHashTable *names; /* by declaration */
  IsoUnitOptimization optimization;
} Unit;

struct IsoResolver {
  IsoBinary *binary;
  IsoArena *strings;
  GHashTable *symbol_names; /* for functions that only a symbol describes */
  GHashTable *outermost;    /* by a function's name, that of its copy which stands alone */

  /* The rest is empty without debug information. */
  const IsoElf *file;
  Dwarf *dwarf;
  Dwarf *shared;
  bool looked_for_package;
  IsoDwarfPackage *package;
  IsoSourceFiles files;
  IsoFamilies *families;
  GHashTable *units; /* by offset */
};

static void
free_unit (gpointer data)
{
  Unit *unit = data;

  iso_scopes_free (unit->scopes);
  g_hash_table_unref (unit->names);
  g_free (unit);
}

static void
begin_dwarf (IsoResolver *resolver)
{
  IsoBinary *binary = resolver->binary;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&binary->lock);

  resolver->file = iso_binary_dwarf_file (binary);
  if (resolver->file == NULL)
    return;
  if (binary->shared_file != NULL &&
      (resolver->shared = iso_debug_file_begin (binary->shared_file)) == NULL)
    return;
  resolver->dwarf = iso_debug_file_begin (resolver->file);
  if (resolver->dwarf == NULL)
    return;
  if (resolver->shared != NULL)
    dwarf_setalt (resolver->dwarf, resolver->shared);
  if (!binary->indexed_units) {
    iso_unit_index_fill (&binary->units, resolver->dwarf);
    binary->build_flags =
        iso_build_flags_read (resolver->dwarf, &binary->units, resolver->file->path);
  }
  binary->indexed_units = true;
  iso_source_files_init (&resolver->files, resolver->strings);
}

guint64
iso_resolver_opening_cost (IsoBinary *binary)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&binary->lock);
  const IsoElf *file = binary->debug_file != NULL ? binary->debug_file : binary->file;
  GElf_Shdr header;

  return iso_elf_section (file, ".debug_info", &header) != NULL &&
                 (header.sh_flags & SHF_COMPRESSED)
             ? header.sh_size
             : 0;
}

IsoResolver *
iso_resolver_new (IsoBinary *binary, IsoArena *strings)
{
  IsoResolver *resolver = g_new0 (IsoResolver, 1);

  resolver->binary = binary;
  resolver->strings = strings;
  resolver->symbol_names = g_hash_table_new (NULL, NULL);
  resolver->outermost = g_hash_table_new (NULL, NULL);
  resolver->families = iso_families_new ();
  resolver->units = g_hash_table_new_full (NULL, NULL, NULL, free_unit);
  begin_dwarf (resolver);
  return resolver;
}

void
iso_resolver_free (IsoResolver *resolver)
{
  g_hash_table_unref (resolver->units);
  g_hash_table_unref (resolver->families);
  g_hash_table_unref (resolver->symbol_names);
  g_hash_table_unref (resolver->outermost);
  iso_source_files_clear (&resolver->files);
  g_clear_pointer (&resolver->package, iso_dwarf_package_free);
  dwarf_end (resolver->dwarf);
  dwarf_end (resolver->shared);
  g_free (resolver);
}

static Dwarf_Die
find_contents (IsoResolver *resolver, Dwarf_Die *entry)
{
  IsoBinary *binary = resolver->binary;
  Dwarf_Die contents = iso_unit_contents (entry, resolver->file->path);
  const char *split_name = iso_unit_split_name (entry);

  if (split_name == NULL || contents.addr != entry->addr)
    return contents;

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&binary->lock);

  if (!resolver->looked_for_package)
    resolver->package = iso_dwarf_package_find (resolver->file, resolver->dwarf,
                                                binary->recorded_path, &binary->search);
  resolver->looked_for_package = true;
  if (resolver->package != NULL && iso_dwarf_package_unit (resolver->package, entry, &contents))
    return contents;
  if (binary->missing_split_file == NULL)
    binary->missing_split_file = g_strdup (split_name);
  return *entry;
}

static Unit *
unit_at (IsoResolver *resolver, guint64 address)
{
  const IsoCodeRange *range =
      resolver->dwarf != NULL ? iso_code_ranges_find (&resolver->binary->units, address) : NULL;

  if (range == NULL)
    return NULL;

  Unit *unit = g_hash_table_lookup (resolver->units, GSIZE_TO_POINTER (range->owner));
  Dwarf_Die entry;

  if (unit == NULL && dwarf_offdie (resolver->dwarf, range->owner, &entry) != NULL) {
    Dwarf_Die contents = find_contents (resolver, &entry);

    unit = g_new (Unit, 1);
    *unit = (Unit){ entry, iso_scopes_new (&contents), g_hash_table_new (NULL, NULL),
                    iso_unit_optimization (&contents) };
    g_hash_table_insert (resolver->units, GSIZE_TO_POINTER (range->owner), unit);
  }
  return unit;
}

void
iso_resolver_forget_units (IsoResolver *resolver)
{
  g_hash_table_remove_all (resolver->units);
}

/* Takes the name. */
static IsoFunctionName *
new_name (IsoResolver *resolver, char *name, Dwarf_Die *entry)
{
  IsoFunctionName *function = iso_arena_alloc (resolver->strings, sizeof *function);

  *function = (IsoFunctionName){ iso_arena_copy (resolver->strings, name, strlen (name)) };
  if (entry != NULL) {
    Dwarf_Die placed = iso_entry_with_place (resolver->families, entry);

    function->declared =
        iso_source_files_place_of (&resolver->files, &placed, DW_AT_decl_file, DW_AT_decl_line);
  }
  g_free (name);
  return function;
}

static const IsoFunctionName *
name_symbol (IsoResolver *resolver, const IsoSymbol *symbol)
{
  IsoFunctionName *function = g_hash_table_lookup (resolver->symbol_names, symbol);

  if (function != NULL)
    return function;
  if (symbol->name != NULL) {
    function = new_name (resolver, iso_symbol_function_name (symbol->name), NULL);
  } else {
    g_autofree char *module = g_path_get_basename (resolver->binary->recorded_path);

    function = new_name (resolver, g_strdup_printf ("%s+0x%" PRIx64, module, symbol->start), NULL);
  }
  g_hash_table_insert (resolver->symbol_names, (gpointer) symbol, function);
  return function;
}

static bool
is_written_in_fortran (Dwarf_Die *entry)
{
  Dwarf_Die unit;
  int language = dwarf_diecu (entry, &unit, NULL, NULL) != NULL ? dwarf_srclang (&unit) : -1;

  return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
         language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
         language == DW_LANG_Fortran08;
}

static bool
is_folded (IsoResolver *resolver, const IsoSymbol *symbol, Dwarf_Die *entry)
{
  const char *name = iso_entry_string (entry, DW_AT_name);
  g_autofree char *folded =
      name != NULL ? iso_folded_name (&resolver->binary->symbols, symbol, name) : NULL;

  return folded != NULL;
}

/* A linkage name is surest, because the linker may have folded equal functions under one symbol.
 * Failing that, the symbol of a copy that stands alone has the arguments, or the public alias. */
static char *
spell_name (IsoResolver *resolver, Unit *unit, Dwarf_Die *entry)
{
  char *name = iso_entry_demangled_name (entry);

  if (name != NULL)
    return name;

  /* Its symbols have the compiler's marks: "relax_", "MAIN__". */
  if (is_written_in_fortran (entry))
    return iso_entry_qualified_name (resolver->families, entry);

  guint64 address = iso_scopes_find_standalone (unit->scopes, entry);
  const IsoSymbol *symbol =
      address != 0 ? iso_binary_function_at (resolver->binary, address) : NULL;

  /* Of folded C functions, the one that is described is the one whose lines these are. */
  if (symbol != NULL && symbol->name != NULL && !is_folded (resolver, symbol, entry))
    return iso_symbol_function_name (symbol->name);
  return iso_entry_qualified_name (resolver->families, entry);
}

static const IsoFunctionName *
name_scope (IsoResolver *resolver, Unit *unit, IsoScope *scope)
{
  if (scope->name != NULL)
    return scope->name;

  gpointer declaration = iso_entry_declaration (&scope->entry).addr;

  scope->name = g_hash_table_lookup (unit->names, declaration);
  if (scope->name == NULL) {
    scope->name = new_name (resolver, spell_name (resolver, unit, &scope->entry), &scope->entry);
    g_hash_table_insert (unit->names, declaration, (gpointer) scope->name);
  }
  return scope->name;
}

/* gcc may inline a part that it split off a function back into the rest. It places that call at the
 * function's own name. */
static bool
is_rejoined_part (IsoScope *caller, IsoScope *call)
{
  Dwarf_Attribute attribute;
  Dwarf_Word call_line, call_column;
  int line, column;

  return caller->name == call->name &&
         dwarf_formudata (dwarf_attr (&call->entry, DW_AT_call_line, &attribute), &call_line) ==
             0 &&
         dwarf_formudata (dwarf_attr (&call->entry, DW_AT_call_column, &attribute), &call_column) ==
             0 &&
         dwarf_decl_line (&call->entry, &line) == 0 &&
         dwarf_decl_column (&call->entry, &column) == 0 && call_line == (Dwarf_Word) line &&
         call_column == (Dwarf_Word) column;
}

static void
append_scopes (IsoResolver *resolver, Unit *unit, IsoScope *scope, guint64 address,
               IsoLocations *locations)
{
  bool unoptimized = unit->optimization == ISO_UNIT_FUNCTIONS_TELL
                         ? iso_function_entry_is_unoptimized (&scope->entry)
                         : unit->optimization == ISO_UNIT_UNOPTIMIZED;

  IsoScope *caller = NULL;

  for (int depth = 0; scope != NULL && depth < MAX_INLINE_DEPTH; depth++) {
    IsoLocation location = { name_scope (resolver, unit, scope), .inlined = caller != NULL,
                             .unoptimized = unoptimized };

    if (caller == NULL) {
      iso_vector_push (locations, location);
    } else if (!is_rejoined_part (caller, scope)) {
      iso_vector_last (locations).place = iso_source_files_place_of (
          &resolver->files, &scope->entry, DW_AT_call_file, DW_AT_call_line);
      iso_vector_push (locations, location);
    }
    caller = scope;
    scope = iso_scopes_call_at (unit->scopes, scope, address);
  }
}

static const IsoFunctionName *
name_outermost (IsoResolver *resolver, const IsoFunctionName *function, const IsoSymbol *symbol)
{
  const IsoFunctionName *known = g_hash_table_lookup (resolver->outermost, function);

  if (known != NULL)
    return known;

  char *name = symbol != NULL && symbol->name != NULL
                   ? iso_folded_name (&resolver->binary->symbols, symbol, function->name)
                   : NULL;
  IsoFunctionName *folded = name != NULL ? new_name (resolver, name, NULL) : NULL;

  if (folded != NULL)
    folded->declared = function->declared;
  known = folded != NULL ? folded : function;
  g_hash_table_insert (resolver->outermost, (gpointer) function, (gpointer) known);
  return known;
}

void
iso_resolver_locate (IsoResolver *resolver, guint64 address, IsoLocations *locations)
{
  gsize first = locations->len;
  Unit *unit = unit_at (resolver, address);
  IsoScope *scope = unit != NULL ? iso_scopes_function_at (unit->scopes, address) : NULL;

  const IsoSymbol *symbol = iso_binary_function_at (resolver->binary, address);

  if (scope != NULL)
    append_scopes (resolver, unit, scope, address, locations);
  else if (symbol != NULL)
    iso_vector_push (locations, (IsoLocation){ name_symbol (resolver, symbol) });
  else
    return;

  IsoLocation *outermost = &locations->data[first];

  outermost->function = name_outermost (resolver, outermost->function, symbol);
  outermost->split_off =
      symbol != NULL && symbol->name != NULL && iso_symbol_is_split_off (symbol->name);
  if (unit != NULL)
    iso_vector_last (locations).place =
        iso_source_files_line_at (&resolver->files, &unit->entry, address);
}

void
iso_resolver_report (IsoBinary *binary, IsoBuilder *builder, IsoModuleId module)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&binary->lock);

  if (binary->missing_split_file != NULL)
    iso_builder_add_problem (builder, 0, _ ("put its .dwo files back, or its .dwp file beside it"),
                             _ ("%s was built with -gsplit-dwarf and %s wasn’t found, so inlined "
                                "functions count as their callers"),
                             iso_module_path (builder->profile, module),
                             binary->missing_split_file);
}

static IsoFileId
add_file (IsoBuilder *builder, const IsoSourcePlace *place)
{
  IsoFileId file = iso_builder_file (builder, iso_builder_string (builder, place->path));

  if (place->md5 != NULL && builder->profile->files.data[file].md5 == 0)
    builder->profile->files.data[file].md5 = iso_builder_string (builder, place->md5);
  return file;
}

IsoFrameId
iso_location_add_frame (const IsoLocation *location, IsoBuilder *builder, IsoModuleId module,
                        guint64 address)
{
  const IsoSourcePlace *declared = &location->function->declared;
  IsoStringId name = iso_builder_string (builder, location->function->name);
  IsoFileId home = add_file (builder, declared);
  IsoFunctionId function = iso_builder_function (builder, name, module, home);
  IsoFileId file =
      location->place.path == declared->path ? home : add_file (builder, &location->place);

  if (builder->profile->functions.data[function].line == 0)
    builder->profile->functions.data[function].line = declared->line;
  IsoFrameId frame = iso_builder_frame (
      builder, (IsoFrame){ address, function, file, location->place.line, location->inlined,
                           .unoptimized = location->unoptimized });

  if (location->split_off) {
    iso_vector_extend (&builder->split_off, frame + 1);
    builder->split_off.data[frame] = true;
  }
  return frame;
}

static bool
is_split_off (const IsoBuilder *builder, IsoFrameId frame)
{
  return frame < builder->split_off.len && builder->split_off.data[frame];
}

/* A part that a part calls is true recursion: the rest of the function jumped to it. */
IsoStackId
iso_native_stack (IsoBuilder *builder, IsoStackId parent, IsoFrameId frame)
{
  const IsoProfile *profile = builder->profile;

  if (parent != 0 && is_split_off (builder, frame)) {
    IsoFrameId caller = profile->stacks.frame.data[parent];

    if (!is_split_off (builder, caller) &&
        profile->frames.data[caller].function == profile->frames.data[frame].function)
      parent = profile->stacks.parent.data[parent];
  }
  return iso_builder_stack (builder, parent, frame);
}
