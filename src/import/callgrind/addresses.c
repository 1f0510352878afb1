/* Callgrind calls code that has no symbol by its address, in sixteen digits. In an object that is
 * the address in the file. The stubs of a procedure linkage table are in no object. */

#include "import/callgrind/reader.h"
#include "import/scan.h"

#define SEVERAL G_MAXUINT32

/* With the branch target's mark, and the way to the loader on the first call. */
#define MAX_STUB_INSTRUCTIONS 8

typedef struct {
  IsoFunctionId callee; /* or SEVERAL */
  IsoModuleId module;   /* of its caller */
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
      stubs[arc->callee].module = profile->functions.data[caller].module;
    if (!homeless[caller])
      continue;
    stub->calls += (double) arc->calls;
    if (!g_str_has_prefix (iso_function_name (profile, arc->callee), "_dl_runtime_resolve"))
      stub->callee = stub->callee == 0 || stub->callee == arc->callee ? arc->callee : SEVERAL;
  }
}

/* Takes over the name. `taken` keeps two functions of a module from getting the same. */
static void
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
}

static void
name_stubs (IsoBuilder *builder, IsoIdMap *taken, const bool *homeless)
{
  const IsoProfile *profile = builder->profile;
  g_autofree Stub *stubs = g_new0 (Stub, profile->functions.len);

  for (gsize i = 0; i < profile->arc_sets.len; i++)
    add_rows (profile, profile->arc_sets.data[i], homeless, stubs);
  for (IsoFunctionId id = 1; id < profile->functions.len; id++) {
    const Stub *stub = &stubs[id];

    if (stub->callee == 0 || stub->callee == SEVERAL || homeless[stub->callee] ||
        stub->module == 0 || stub->instructions > stub->calls * MAX_STUB_INSTRUCTIONS)
      continue;

    const char *callee = iso_function_name (profile, stub->callee);

    rename_function (builder, taken, id, stub->module,
                     g_strdup_printf ("%.*s@plt", (int) strcspn (callee, "@"), callee));
  }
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
