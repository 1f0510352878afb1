#include "import/binaries.h"

#include "model/quantity.h"
#include "model/totals.h"
#include "native/resolver.h"

#include <glib/gi18n.h>

#define LEAST_SHARE 0.01

typedef struct {
  bool searched;
  bool changed; /* another file is at its path */
  IsoBinary *binary;
  IsoResolver *resolver;
  IsoFrameId nameless;
} Module;

struct IsoBinaries {
  IsoBuilder *builder;
  char *folder;
  IsoSearch search;
  IsoArena strings;
  IsoLocations locations;
  ISO_VECTOR (Module) modules;
};

IsoBinaries *
iso_binaries_new (const IsoImport *import)
{
  IsoBinaries *binaries = g_new0 (IsoBinaries, 1);
  const char *path = import->sources[0]->path;

  binaries->builder = import->builder;
  binaries->folder = path != NULL ? g_path_get_dirname (path) : NULL;
  binaries->search =
      (IsoSearch){ import->options->sysroot, import->options->debug_dirs, binaries->folder };
  return binaries;
}

void
iso_binaries_free (IsoBinaries *binaries)
{
  for (gsize i = 0; i < binaries->modules.len; i++) {
    g_clear_pointer (&binaries->modules.data[i].resolver, iso_resolver_free);
    g_clear_pointer (&binaries->modules.data[i].binary, iso_binary_free);
  }
  iso_vector_free (&binaries->modules);
  iso_vector_free (&binaries->locations);
  iso_arena_clear (&binaries->strings);
  g_free (binaries->folder);
  g_free (binaries);
}

static Module *
get_module (IsoBinaries *binaries, IsoModuleId id)
{
  iso_vector_extend (&binaries->modules, id + 1);
  return &binaries->modules.data[id];
}

static void
search (IsoBinaries *binaries, IsoModuleId id, guint64 inode)
{
  const IsoProfile *profile = binaries->builder->profile;
  const char *path = iso_module_path (profile, id);
  const char *build_id = iso_profile_string (profile, profile->modules.data[id].build_id);
  g_auto (GStrv) candidates = iso_search_binaries (&binaries->search, path, build_id);
  Module *module = get_module (binaries, id);

  for (char **candidate = candidates; *candidate != NULL && module->binary == NULL; candidate++) {
    g_autoptr (IsoBinary) binary = iso_binary_open (*candidate, path, &binaries->search, NULL);
    const IsoBinaryInfo *info = binary != NULL ? iso_binary_info (binary) : NULL;

    if (binary == NULL)
      continue;
    if (*build_id != '\0' ? iso_build_id_matches (build_id, info->build_id)
                          : inode == info->stamp.inode && info->modified <= profile->recorded_at)
      module->binary = g_steal_pointer (&binary);
    else
      module->changed |= g_str_has_suffix (*candidate, path);
  }
}

IsoBinary *
iso_binaries_open (IsoBinaries *binaries, IsoModuleId id, guint64 inode)
{
  IsoBuilder *builder = binaries->builder;
  Module *module = get_module (binaries, id);
  IsoModule *row = &builder->profile->modules.data[id];

  if (module->searched || iso_module_path (builder->profile, id)[0] != '/')
    return module->binary;
  module->searched = true;
  search (binaries, id, inode);
  row->incomplete =
      module->binary == NULL || iso_binary_missing_debug_file (module->binary) != NULL;
  if (module->binary == NULL)
    return NULL;
  module->resolver = iso_resolver_new (module->binary, &binaries->strings);
  row->binary = iso_builder_string (builder, iso_binary_info (module->binary)->path);
  row->modified = iso_binary_info (module->binary)->modified;
  row->build_flags = iso_builder_string (builder, iso_binary_build (module->binary).flags);
  return module->binary;
}

bool
iso_binaries_add_frames (IsoBinaries *binaries, IsoModuleId id, guint64 address, IsoIds *frames)
{
  binaries->locations.len = 0;
  iso_resolver_locate (get_module (binaries, id)->resolver, address, &binaries->locations);
  for (gsize i = 0; i < binaries->locations.len; i++)
    iso_vector_push (frames, iso_location_add_frame (&binaries->locations.data[i],
                                                     binaries->builder, id, address));
  return binaries->locations.len > 0;
}

IsoFrameId
iso_binaries_nameless_frame (IsoBinaries *binaries, IsoModuleId id)
{
  IsoBuilder *builder = binaries->builder;
  Module *module = get_module (binaries, id);

  if (module->nameless != 0)
    return module->nameless;

  const char *file = iso_path_last_part (iso_module_path (builder->profile, id));
  g_autofree char *name =
      id == 0 || *file == '[' ? g_strdup (file) : g_strdup_printf ("[%s]", file);
  IsoFunctionId function =
      iso_builder_function (builder, iso_builder_string (builder, name), id, 0);

  return module->nameless = iso_builder_frame (builder, (IsoFrame){ .function = function });
}

/* The share of the default metric that ends in each frame. */
static double *
weigh_frames (const IsoProfile *profile)
{
  g_autofree double *stacks = iso_profile_stack_shares (profile);
  double *shares = g_new0 (double, profile->frames.len);

  for (IsoStackId stack = 0; stack < profile->stacks.parent.len; stack++)
    shares[profile->stacks.frame.data[stack]] += stacks[stack];
  return shares;
}

void
iso_binaries_report (const IsoBinaries *binaries)
{
  IsoBuilder *builder = binaries->builder;
  g_autofree double *shares = weigh_frames (builder->profile);

  for (IsoModuleId id = 1; id < binaries->modules.len; id++) {
    const Module *module = &binaries->modules.data[id];
    double share = module->nameless != 0 ? MIN (shares[module->nameless], 1) : 0;

    if (module->binary != NULL)
      iso_resolver_report (module->binary, builder, id);
    if (module->searched && module->binary == NULL && share >= LEAST_SHARE)
      iso_builder_add_problem (
          builder, share,
          builder->profile->modules.data[id].build_id != 0
              ? _ ("record again, or say where the recorded version is with --sysroot or "
                   "--debug-dir")
              : _ ("record again"),
          module->changed ? _ ("%s has changed since the recording, so %s of the cost has "
                               "functions without names")
                          : _ ("%s wasn’t found, so %s of the cost has functions without names"),
          iso_module_path (builder->profile, id), iso_format_share (share).text);
  }
}
