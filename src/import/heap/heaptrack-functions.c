#include "import/heap/heaptrack-functions.h"

#include "native/demangle.h"

void
iso_heaptrack_functions_clear (IsoHeaptrackFunctions *functions)
{
  for (gsize i = 0; i < functions->binaries.len; i++)
    g_clear_pointer (&functions->binaries.data[i], iso_binary_free);
  iso_vector_free (&functions->binaries);
  iso_id_map_clear (&functions->first_of_name);
  iso_id_map_clear (&functions->is_split);
}

/* Without debug information it is a symbol: "grow.part.0", or "grow(int) [clone .part.0]". */
static IsoStringId
name_of_original (IsoBuilder *builder, IsoStringId id)
{
  const char *name = iso_profile_string (builder->profile, id), *clone = strstr (name, " [clone .");

  if (strchr (name, '.') == NULL)
    return id;

  g_autofree char *original =
      clone != NULL ? g_strndup (name, clone - name) : iso_symbol_function_name (name);

  return *original != '\0' ? iso_builder_string (builder, original) : id;
}

/* Its text ends up inside another file's functions. */
static bool
is_fragment (const IsoProfile *profile, IsoFileId file)
{
  static const char *const endings[] = { ".y",   ".yy",  ".ypp", ".l",  ".ll",    ".lpp",
                                         ".inc", ".def", ".re",  ".rl", ".gperf", NULL };
  const char *dot = strrchr (iso_file_path (profile, file), '.');

  return dot != NULL && g_strv_contains (endings, dot);
}

IsoFunctionId
iso_heaptrack_function (IsoHeaptrackFunctions *functions, IsoStringId name, IsoModuleId module,
                        IsoFileId file)
{
  IsoProfile *profile = functions->builder->profile;
  IsoStringId original = name_of_original (functions->builder, name);
  guint32 *first = iso_id_map_place (&functions->first_of_name, iso_pair (original, module));
  IsoFileId home = profile->functions.data[*first].file;

  if (*first != 0 && (home == file || is_fragment (profile, file) != is_fragment (profile, home)))
    return *first;

  IsoFunctionId id = iso_builder_function (functions->builder, original, module, file);

  *first = *first != 0 ? *first : id;
  return id;
}

/* The file doesn't tell which build it is of, but no name is taken from the binary. */
static IsoBinary *
binary_of (IsoHeaptrackFunctions *functions, IsoModuleId module)
{
  const char *path = iso_module_path (functions->builder->profile, module);

  iso_vector_extend (&functions->binaries, module + 1);
  if (functions->binaries.data[module] == NULL && g_path_is_absolute (path))
    functions->binaries.data[module] = iso_binary_open (path, NULL, NULL, NULL);
  return functions->binaries.data[module];
}

static bool
is_split (IsoHeaptrackFunctions *functions, IsoFunctionId id)
{
  const IsoProfile *profile = functions->builder->profile;
  guint32 *known = iso_id_map_place (&functions->is_split, id);

  if (*known == 0) {
    IsoBinary *binary = binary_of (functions, profile->functions.data[id].module);

    *known =
        1 + (binary != NULL && iso_binary_has_part_of (binary, iso_function_name (profile, id)));
  }
  return *known > 1;
}

/* The rest is inlined into its callers, which is what it was split for. */
IsoStackId
iso_heaptrack_stack (IsoHeaptrackFunctions *functions, IsoStackId parent, IsoFrameId frame)
{
  const IsoProfile *profile = functions->builder->profile;
  IsoFrame caller = *iso_stack_frame (profile, parent), callee = profile->frames.data[frame];

  if (caller.function == callee.function && caller.inlined && !callee.inlined &&
      is_split (functions, callee.function))
    parent = profile->stacks.parent.data[parent];
  return iso_builder_stack (functions->builder, parent, frame);
}
