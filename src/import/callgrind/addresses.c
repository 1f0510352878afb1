/* Callgrind calls code that has no symbol by its address, in sixteen digits. In an object that is
 * the address in the file. The stubs of a procedure linkage table are in no object, and nor are
 * the sections .init and .fini. */

#include "import/callgrind/reader.h"
#include "import/scan.h"

#define SEVERAL G_MAXUINT32

/* With the branch target's mark, and the way to the loader on the first call. */
#define MAX_STUB_INSTRUCTIONS 8

#define INIT_CALLERS "^(call_init|_dl_init|__libc_start_main|__libc_csu_init)\\b"
#define FINI_CALLERS "^(_dl_fini|_dl_call_fini|call_destructors)\\b"

typedef struct {
  IsoFunctionId callee; /* or SEVERAL */
  IsoFunctionId caller; /* any one */
  double calls;
  double instructions;
} Stub;

static bool
read_address (const IsoProfile *profile, IsoFunctionId function, guint64 *address)
{
  const char *name = iso_function_name (profile, function);

  if (*name != '0')
    return false;

  IsoText text = iso_text (name);

  return iso_text_take (&text, "0x") && iso_text_take_hex (&text, address) &&
         iso_text_is_empty (text);
}

static void
add_rows (const IsoProfile *profile, const IsoArcSet *set, const bool *homeless, Stub *stubs)
{
  for (gsize row = 0; set->metrics.len > 0 && row < set->frames.len; row++) {
    IsoFunctionId function = profile->frames.data[set->frames.data[row]].function;

    if (homeless[function])
      stubs[function].instructions += (double) set->self_costs.data[row * set->metrics.len];
  }
  for (const IsoArc *arc = set->arcs.data; arc < set->arcs.data + set->arcs.len; arc++) {
    IsoFunctionId caller = profile->frames.data[arc->site].function;
    Stub *stub = &stubs[caller];

    if (homeless[arc->callee])
      stubs[arc->callee].caller = caller;
    if (!homeless[caller])
      continue;
    stub->calls += (double) arc->calls;
    if (!g_str_has_prefix (iso_function_name (profile, arc->callee), "_dl_runtime_resolve"))
      stub->callee = stub->callee == 0 || stub->callee == arc->callee ? arc->callee : SEVERAL;
  }
}

/* Takes over the name. Returns the function that has it, which may be an earlier one. */
static IsoFunctionId
rename_function (IsoBuilder *builder, IsoIdMap *taken, IsoFunctionId id, IsoModuleId module,
                 char *text)
{
  IsoStringId name = iso_builder_string (builder, text);
  guint32 *owner = iso_id_map_place (taken, iso_pair (name, module));

  if (*owner == 0) {
    *owner = id;
    builder->profile->functions.data[id].name = name;
    builder->profile->functions.data[id].module = module;
  }
  g_free (text);
  return *owner;
}

/* NULL if it stays an address. */
static char *
name_stub (const IsoProfile *profile, const Stub *stub, const bool *homeless)
{
  const char *caller = iso_function_name (profile, stub->caller);

  if (stub->caller == 0 || homeless[stub->caller])
    return NULL;
  if (stub->callee == 0 && g_regex_match_simple (INIT_CALLERS, caller, G_REGEX_RAW, 0))
    return g_strdup ("_init");
  if (stub->callee == 0 && g_regex_match_simple (FINI_CALLERS, caller, G_REGEX_RAW, 0))
    return g_strdup ("_fini");
  if (stub->callee == 0 || stub->callee == SEVERAL || homeless[stub->callee] ||
      stub->instructions > stub->calls * MAX_STUB_INSTRUCTIONS)
    return NULL;

  const char *callee = iso_function_name (profile, stub->callee);

  return g_strdup_printf ("%.*s@plt", (int) strcspn (callee, "@"), callee);
}

static void
move_rows (IsoProfile *profile, const IsoFunctionId *heirs)
{
  for (IsoFrameId id = 1; id < profile->frames.len; id++)
    profile->frames.data[id].function = heirs[profile->frames.data[id].function];
  for (gsize i = 0; i < profile->arc_sets.len; i++) {
    IsoArcSet *set = profile->arc_sets.data[i];

    for (gsize row = 0; row < set->arcs.len; row++)
      set->arcs.data[row].callee = heirs[set->arcs.data[row].callee];
    for (gsize row = 0; row < set->members.len; row++)
      set->members.data[row].function = heirs[set->members.data[row].function];
  }
}

/* Each counts to its caller's module, where those of one name become one. */
static void
name_stubs (IsoBuilder *builder, IsoIdMap *taken, const bool *homeless)
{
  IsoProfile *profile = builder->profile;
  g_autofree Stub *stubs = g_new0 (Stub, profile->functions.len);
  g_autofree IsoFunctionId *heirs = g_new0 (IsoFunctionId, profile->functions.len);

  for (gsize i = 0; i < profile->arc_sets.len; i++)
    add_rows (profile, profile->arc_sets.data[i], homeless, stubs);
  for (IsoFunctionId id = 1; id < profile->functions.len; id++) {
    char *name = name_stub (profile, &stubs[id], homeless);

    heirs[id] = name != NULL
                    ? rename_function (builder, taken, id,
                                       profile->functions.data[stubs[id].caller].module, name)
                    : id;
  }
  move_rows (profile, heirs);
}

void
iso_callgrind_name_addresses (IsoBuilder *builder)
{
  const IsoProfile *profile = builder->profile;
  g_autofree bool *homeless = g_new0 (bool, profile->functions.len);
  g_auto (IsoIdMap) taken = { 0 };

  for (IsoFunctionId id = 1; id < profile->functions.len; id++) {
    IsoModuleId module = profile->functions.data[id].module;
    guint64 address;

    if (!read_address (profile, id, &address))
      continue;
    homeless[id] = module == 0;
    if (module != 0)
      rename_function (builder, &taken, id, module,
                       g_strdup_printf ("%s+0x%" G_GINT64_MODIFIER "x",
                                        iso_path_last_part (iso_module_path (profile, module)),
                                        address));
  }
  if (memchr (homeless, true, profile->functions.len) != NULL)
    name_stubs (builder, &taken, homeless);
}
