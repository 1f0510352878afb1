#include "import/perf/modules.h"

#include "base/clock.h"

#include <inttypes.h>
#include <sys/utsname.h>
#include <time.h>

#define FILES_THAT_TELL_THE_HOST 8

static void
add_label (IsoPerfModules *modules, const char *label)
{
  iso_perf_modules_add (modules, &(IsoPerfModule){ ISO_PERF_MODULE_LABEL, "", "", (char *) label });
}

void
iso_perf_modules_init (IsoPerfModules *modules)
{
  modules->index = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  add_label (modules, "[unknown]");
  add_label (modules, ISO_TRUNCATED);
  add_label (modules, "[guest]");
  add_label (modules, "[hypervisor]");
  iso_perf_modules_add (modules,
                        &(IsoPerfModule){ ISO_PERF_MODULE_KERNEL, "[kernel.kallsyms]", "" });
}

void
iso_perf_modules_clear (IsoPerfModules *modules)
{
  for (gsize i = 0; i < modules->all.len; i++) {
    IsoPerfModule *module = modules->all.data[i];

    g_clear_pointer (&module->resolver, iso_resolver_free);
    iso_arena_clear (&module->strings);
    g_clear_pointer (&module->binary, iso_binary_free);
    g_free (module->root);
    g_clear_pointer (&module->jit, iso_perf_jit_free);
    g_free (module->path);
    g_free (module->build_id);
    g_free (module->label);
    g_free (module);
  }
  iso_vector_free (&modules->all);
  g_hash_table_unref (modules->index);
}

static guint32
find_or_add (IsoPerfModules *modules, const IsoPerfModule *model, guint32 generation)
{
  g_autofree char *key = g_strdup_printf ("%d %u %" PRIx64 " %x %s %s", model->kind, model->pid,
                                          model->stamp.inode, generation, model->build_id,
                                          model->label != NULL ? model->label : model->path);
  gpointer index;

  if (g_hash_table_lookup_extended (modules->index, key, NULL, &index) &&
      !modules->all.data[GPOINTER_TO_UINT (index)]->overwritten)
    return GPOINTER_TO_UINT (index);

  IsoPerfModule *module = g_memdup2 (model, sizeof *model);

  module->path = g_strdup (model->path);
  module->build_id = g_strdup (model->build_id);
  module->label = g_strdup (model->label);
  g_hash_table_insert (modules->index, g_steal_pointer (&key), GUINT_TO_POINTER (modules->all.len));
  iso_vector_push (&modules->all, module);
  return modules->all.len - 1;
}

guint32
iso_perf_modules_add (IsoPerfModules *modules, const IsoPerfModule *model)
{
  /* What was mapped before perf started has no generation, and is still the same file. */
  guint32 index = find_or_add (modules, model, 0);

  if (iso_file_stamps_differ (modules->all.data[index]->stamp, model->stamp))
    index = find_or_add (modules, model, model->stamp.generation);

  IsoPerfModule *module = modules->all.data[index];

  module->stamp.generation = MAX (module->stamp.generation, model->stamp.generation);
  module->offset = MIN (module->offset, model->offset);
  module->last_mapped = MAX (module->last_mapped, model->last_mapped);
  return index;
}

IsoResolver *
iso_perf_module_resolver (IsoPerfModule *module)
{
  if (module->binary == NULL || module->overwritten)
    return NULL;
  if (module->resolver == NULL)
    module->resolver = iso_resolver_new (module->binary, &module->strings);
  return module->resolver;
}

/* perf reads the build-ids when it ends. If a program was rebuilt while it ran, the path's build-id
 * is that of the last file only. */
static void
apply_build_ids (IsoPerfModules *modules, GHashTable *build_ids)
{
  g_autoptr (GHashTable) last = g_hash_table_new (g_str_hash, g_str_equal);

  for (gsize i = 0; i < modules->all.len; i++) {
    IsoPerfModule *module = modules->all.data[i];
    const IsoPerfModule *other = g_hash_table_lookup (last, module->path);

    if (other == NULL || other->last_mapped <= module->last_mapped)
      g_hash_table_insert (last, module->path, module);
  }
  for (gsize i = 0; i < modules->all.len; i++) {
    IsoPerfModule *module = modules->all.data[i];
    const IsoPerfModule *other = g_hash_table_lookup (last, module->path);
    const char *build_id = g_hash_table_lookup (build_ids, module->path);

    if (build_id != NULL && module->build_id[0] == '\0' &&
        !iso_file_stamps_differ (module->stamp, other->stamp)) {
      g_free (module->build_id);
      module->build_id = g_strdup (build_id);
    }
    if (module->build_id[strspn (module->build_id, "0")] == '\0')
      module->build_id[0] = '\0';
  }
}

/* For a recording that lost the name of its host. */
static bool
has_recorded_inodes (const IsoPerfModules *modules)
{
  for (gsize i = 0, n_tried = 0; i < modules->all.len && n_tried < FILES_THAT_TELL_THE_HOST; i++) {
    const IsoPerfModule *module = modules->all.data[i];

    if (module->kind != ISO_PERF_MODULE_FILE || module->stamp.inode == 0)
      continue;

    g_auto (GStrv) paths = iso_path_candidates (module->path, NULL);

    for (char **path = paths; *path != NULL; path++) {
      g_autoptr (IsoSource) file = iso_source_open_regular (*path, NULL);

      if (file != NULL && !iso_file_stamps_differ (module->stamp, iso_file_stamp (file)))
        return true;
    }
    n_tried++;
  }
  return false;
}

void
iso_perf_modules_finish (IsoPerfModules *modules, const IsoPerfHeader *header)
{
  struct utsname system;

  uname (&system);
  apply_build_ids (modules, header->build_ids);
  modules->same_host = header->host != NULL ? g_str_equal (header->host, system.nodename)
                                            : has_recorded_inodes (modules);
  modules->booted = iso_boot_time ();
  modules->same_boot =
      modules->same_host && modules->recorded_by >= modules->booted &&
      (header->kernel_release == NULL || g_str_equal (header->kernel_release, system.release));
  modules->monotonic_clock = header->events.all.data[0].monotonic_clock;
}
