#include "query/source/instruction-rows.h"

#include "native/demangle.h"
#include "native/ranges.h"
#include "native/resolver.h"
#include "query/names/names.h"
#include "query/source/file-index.h"

#define STUB_SUFFIX "@plt"

typedef struct {
  guint64 start;
  guint64 end;
  guint32 row;
  const IsoMachineInstruction *instruction;
} Extent;

struct IsoInstructionRows {
  IsoAssembly *assembly;
  const IsoAnalysis *analysis;
  IsoBinary *binary;
  IsoArena strings;
  IsoResolver *resolver;
  bool inlined;          /* the function is, somewhere */
  GHashTable *files;     /* ids by path */
  GHashTable *functions; /* ids by name */
  ISO_VECTOR (Extent) extents;
};

/* Of two functions with one name, a call within a module means its own. */
static void
index_functions (IsoInstructionRows *rows)
{
  const IsoProfile *profile = rows->analysis->profile;
  IsoModuleId module = profile->functions.data[rows->assembly->function].module;

  for (IsoFunctionId id = 1; id < profile->functions.len; id++) {
    char *name = (char *) iso_function_name (profile, id);

    if (profile->functions.data[id].module == module ||
        !g_hash_table_contains (rows->functions, name))
      g_hash_table_insert (rows->functions, name, GUINT_TO_POINTER (id));
  }
}

IsoInstructionRows *
iso_instruction_rows_new (IsoAssembly *assembly, const IsoAnalysis *analysis, IsoBinary *binary)
{
  const IsoProfile *profile = analysis->profile;
  IsoInstructionRows *rows = g_new (IsoInstructionRows, 1);

  *rows = (IsoInstructionRows){ assembly, analysis, binary };
  rows->resolver = iso_resolver_new (binary, &rows->strings);
  rows->files = iso_file_index_new (profile);
  rows->functions = g_hash_table_new (g_str_hash, g_str_equal);
  index_functions (rows);
  for (gsize i = 1; i < profile->frames.len; i++) {
    const IsoFrame *frame = &profile->frames.data[i];

    rows->inlined |= frame->function == assembly->function && frame->inlined;
  }
  return rows;
}

void
iso_instruction_rows_free (IsoInstructionRows *rows)
{
  iso_resolver_free (rows->resolver);
  iso_arena_clear (&rows->strings);
  g_hash_table_unref (rows->files);
  g_hash_table_unref (rows->functions);
  iso_vector_free (&rows->extents);
  g_free (rows);
}

/* The step of an inline chain that is the function's; NULL if the instruction isn't its own. */
static const IsoLocation *
choose_location (const IsoInstructionRows *rows, const IsoLocations *chain)
{
  const char *name = iso_function_name (rows->analysis->profile, rows->assembly->function);

  if (chain->len == 0)
    return NULL;

  /* Arcs have no inlined frames, but give each instruction its innermost line. */
  if (rows->analysis->metric->evidence == ISO_EVIDENCE_ARCS)
    return &iso_vector_last (chain);
  for (gsize i = chain->len; rows->inlined && i > 0; i--) {
    if (g_str_equal (chain->data[i - 1].function->name, name))
      return &chain->data[i - 1];
  }
  return rows->inlined ? NULL : &chain->data[0];
}

static IsoCodeRow
locate_row (IsoInstructionRows *rows, guint64 address, IsoLocations *chain)
{
  IsoCodeRow row = { .address = address };

  chain->len = 0;
  iso_resolver_locate (rows->resolver, address, chain);

  const IsoLocation *location = choose_location (rows, chain);

  row.neighbour = rows->inlined && location == NULL;
  if (location != NULL)
    row.file = iso_file_index_find (rows->files, location->place.path);
  if (row.file != 0)
    row.line = location->place.line;
  return row;
}

/* As the profile would name it. */
static char *
name_symbol (IsoInstructionRows *rows, const IsoSymbol *symbol)
{
  g_auto (IsoLocations) chain = { 0 };

  if (symbol->name != NULL) {
    g_autofree char *name = iso_symbol_function_name (symbol->name);

    return g_utf8_make_valid (name, -1);
  }
  iso_resolver_locate (rows->resolver, symbol->start, &chain);
  return g_utf8_make_valid (chain.len > 0 ? chain.data[0].function->name : "", -1);
}

static const char *
keep (IsoInstructionRows *rows, const char *text)
{
  return iso_arena_copy (&rows->assembly->arena, text, strlen (text));
}

void
iso_instruction_rows_add (IsoInstructionRows *rows, const IsoSymbol *symbol,
                          const IsoMachineCode *code)
{
  IsoCodeRows *list = &rows->assembly->rows;
  g_autofree char *name = name_symbol (rows, symbol);
  g_autofree char *shortened = iso_name_shorten (name, ISO_NAME_NO_TEMPLATES);
  g_autofree char *title = g_strconcat (shortened, ":", NULL);
  g_auto (IsoLocations) chain = { 0 };

  iso_vector_push (list, (IsoCodeRow){ keep (rows, title) });
  for (gsize i = 0; i < code->instructions.len; i++) {
    const IsoMachineInstruction *instruction = &code->instructions.data[i];
    guint64 end = i + 1 < code->instructions.len ? instruction[1].address : symbol->end;

    iso_vector_push (&rows->extents, (Extent){ instruction->address, end, list->len, instruction });
    iso_vector_push (list, locate_row (rows, instruction->address, &chain));
  }
}

guint32
iso_instruction_rows_find (const IsoInstructionRows *rows, guint64 address)
{
  gsize n = iso_vector_count_starts (&rows->extents, address);

  return n > 0 && address < rows->extents.data[n - 1].end ? rows->extents.data[n - 1].row : 0;
}

/* A call through a stub means the function behind it. */
static IsoFunctionId
find_function (const IsoInstructionRows *rows, const char *name)
{
  gsize suffix = g_str_has_suffix (name, STUB_SUFFIX) ? strlen (STUB_SUFFIX) : 0;
  g_autofree char *bare = g_strndup (name, strlen (name) - suffix);
  gpointer found = g_hash_table_lookup (rows->functions, bare);

  return GPOINTER_TO_UINT (found != NULL ? found : g_hash_table_lookup (rows->functions, name));
}

/* objdump isn't shown the debug file, so its names for a stripped binary are only the nearest
 * exported ones. */
static void
describe_target (IsoInstructionRows *rows, IsoCodeRow *row,
                 const IsoMachineInstruction *instruction)
{
  const IsoSymbol *symbol = iso_binary_function_at (rows->binary, instruction->target);

  if (symbol == NULL || symbol->start != instruction->target)
    row->jumps_to = iso_instruction_rows_find (rows, instruction->target);
  if (symbol == NULL || row->jumps_to != 0)
    return;

  g_autofree char *name = name_symbol (rows, symbol);
  g_autofree char *shortened = iso_name_shorten (name, ISO_NAME_NO_TEMPLATES);
  g_autoptr (GString) text = g_string_new (instruction->text);

  g_string_append_printf (text, " <%s", shortened);
  if (instruction->target != symbol->start)
    g_string_append_printf (text, "+0x%" G_GINT64_MODIFIER "x",
                            instruction->target - symbol->start);
  g_string_append_c (text, '>');
  row->text = keep (rows, text->str);
  row->target = find_function (rows, name);
}

void
iso_instruction_rows_finish (IsoInstructionRows *rows)
{
  iso_vector_sort_starts (&rows->extents);
  for (gsize i = 0; i < rows->extents.len; i++) {
    const IsoMachineInstruction *instruction = rows->extents.data[i].instruction;
    IsoCodeRow *row = &rows->assembly->rows.data[rows->extents.data[i].row];

    if (instruction->branches)
      describe_target (rows, row, instruction);
    if (row->text == NULL)
      row->text = keep (rows, instruction->text);
  }
}
