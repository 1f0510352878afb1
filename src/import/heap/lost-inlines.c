#include "import/heap/lost-inlines.h"

#include <glib/gstdio.h>

#define PAGE_BYTES 4096

/* Each search for where a module was loaded tries all of its pages. */
#define MAX_SEARCHES 16

struct IsoLostModule {
  bool opened;
  IsoBinary *binary;
  IsoResolver *resolver;
  guint n_searches;
  bool placed;
  guint64 shift; /* from the file's addresses to the process's */
};

void
iso_lost_inlines_clear (IsoLostInlines *lost)
{
  for (gsize i = 0; i < lost->modules.len; i++) {
    g_clear_pointer (&lost->modules.data[i].resolver, iso_resolver_free);
    g_clear_pointer (&lost->modules.data[i].binary, iso_binary_free);
  }
  iso_vector_free (&lost->modules);
  iso_arena_clear (&lost->strings);
  iso_vector_free (&lost->found);
}

/* A function that has no name for the linker is given by its own name alone. */
static bool
bears_out (IsoLostInlines *lost, struct IsoLostModule *module, guint64 address, const char *name,
           IsoSourcePlace place)
{
  const IsoSymbol *symbol = iso_binary_function_at (module->binary, address);

  if (symbol == NULL || symbol->name == NULL || strstr (symbol->name, name) == NULL)
    return false;
  if (module->resolver == NULL)
    module->resolver = iso_resolver_new (module->binary, &lost->strings);
  lost->found.len = 0;
  iso_resolver_locate (module->resolver, address, &lost->found);

  IsoSourcePlace innermost =
      lost->found.len > 0 ? iso_vector_last (&lost->found).place : (IsoSourcePlace){ 0 };

  return innermost.line == place.line && innermost.path != NULL &&
         g_str_equal (iso_path_last_part (innermost.path), iso_path_last_part (place.path));
}

static void
find_shift (IsoLostInlines *lost, struct IsoLostModule *module, guint64 address, const char *name,
            IsoSourcePlace place)
{
  guint64 offset = address % PAGE_BYTES, in_file;
  GStatBuf file;
  guint64 size = g_stat (iso_binary_info (module->binary)->path, &file) == 0 ? file.st_size : 0;
  guint n_found = 0;

  module->n_searches++;
  for (; offset < size && n_found < 2; offset += PAGE_BYTES) {
    if (iso_binary_address_of_offset (module->binary, offset, 0, &in_file) &&
        bears_out (lost, module, in_file, name, place)) {
      module->shift = address - in_file;
      n_found++;
    }
  }
  module->placed = n_found == 1;
}

const IsoLocations *
iso_lost_inlines_find (IsoLostInlines *lost, const IsoProfile *profile, IsoModuleId id,
                       guint64 address, const char *name, IsoSourcePlace place)
{
  const char *path = iso_module_path (profile, id);

  if (place.line == 0 || strpbrk (name, ":(") != NULL || strstr (place.path, "/include/") == NULL)
    return NULL;
  iso_vector_extend (&lost->modules, id + 1);

  struct IsoLostModule *module = &lost->modules.data[id];

  if (!module->opened && g_path_is_absolute (path))
    module->binary = iso_binary_open (path, NULL, NULL, NULL);
  module->opened = true;
  if (module->binary != NULL && !module->placed && module->n_searches < MAX_SEARCHES)
    find_shift (lost, module, address, name, place);
  return module->placed && bears_out (lost, module, address - module->shift, name, place) &&
                 lost->found.len > 1
             ? &lost->found
             : NULL;
}
