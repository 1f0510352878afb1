/* Names for the kernel and its drivers, which load at another address after each boot. */

#include "import/perf/naming.h"
#include "native/demangle.h"
#include "native/ranges.h"

#include <sys/utsname.h>

/* A driver's first function is at the start of its mapping, but for padding and stubs. */
#define MAX_DRIVER_PREAMBLE 4096

typedef struct {
  IsoPerfRecording *recording;
  IsoPerfModule *kernel;
  IsoPerfNamingTask *task;
  IsoPerfKernel *found;
} Namer;

static void
free_listing (gpointer listing)
{
  g_clear_pointer ((IsoKallsyms **) listing, iso_kallsyms_free);
  g_free (listing);
}

/* A queue can't hold NULL, so it gets a box. */
static gpointer
list_running_symbols (gpointer queue)
{
  IsoKallsyms *kallsyms = iso_kallsyms_read (ISO_RUNNING_KALLSYMS, NULL);

  g_async_queue_push (queue, g_memdup2 (&kallsyms, sizeof (IsoKallsyms *)));
  g_async_queue_unref (queue);
  return NULL;
}

/* perf keeps a copy of the list, which is read ten times as fast. But it may be from another boot,
 * and then tells nothing about drivers. */
static bool
copy_may_do (const IsoPerfRecording *recording)
{
  g_autofree char *build_id = iso_running_kernel_build_id ();
  g_auto (GStrv) copies = iso_search_kallsyms (&recording->modules.search, build_id);
  bool found = false;

  for (char **copy = copies; *copy != NULL && !found; copy++)
    found = g_file_test (*copy, G_FILE_TEST_IS_REGULAR);
  for (gsize i = 0; found && i < recording->modules.all.len; i++)
    found = recording->modules.all.data[i]->kind != ISO_PERF_MODULE_DRIVER;
  return found && !recording->streamed;
}

void
iso_perf_expect_kernel (IsoPerfRecording *recording)
{
  const char *release = recording->header.kernel_release;
  struct utsname system;

  if (recording->kernel.searched || recording->kernel.expected != NULL ||
      recording->import->options->kallsyms != NULL || release == NULL || uname (&system) != 0 ||
      !g_str_equal (release, system.release) || copy_may_do (recording))
    return;
  recording->kernel.expected = g_async_queue_new_full (free_listing);
  g_thread_unref (g_thread_new ("kallsyms", list_running_symbols,
                                g_async_queue_ref (recording->kernel.expected)));
}

static IsoKallsyms *
take_running_symbols (IsoPerfKernel *kernel)
{
  g_autofree IsoKallsyms **listing =
      kernel->expected != NULL ? g_async_queue_pop (kernel->expected) : NULL;

  return listing != NULL ? *listing : iso_kallsyms_read (ISO_RUNNING_KALLSYMS, NULL);
}

void
iso_perf_kernel_clear (IsoPerfRecording *recording)
{
  g_clear_pointer (&recording->kernel.expected, g_async_queue_unref);
  g_clear_pointer (&recording->kernel.kallsyms, iso_kallsyms_free);
}

/* Where the recording saw a known symbol. It is 0 if the kernel hid its addresses then. */
static bool
has_landmark (const IsoPerfModule *kernel)
{
  return kernel->label != NULL && kernel->offset != 0;
}

static void
find_shift (Namer *namer)
{
  guint64 now = has_landmark (namer->kernel)
                    ? iso_kallsyms_landmark (namer->found->kallsyms, namer->kernel->label)
                    : 0;

  namer->found->shift = now != 0 ? now - namer->kernel->offset : 0;
}

static void
read_running_symbols (Namer *namer, bool same_build)
{
  namer->found->kallsyms = take_running_symbols (namer->found);

  if (namer->found->kallsyms == NULL || iso_kallsyms_table (namer->found->kallsyms, "") == NULL) {
    namer->kernel->outcome = ISO_PERF_FORBIDDEN;
    g_clear_pointer (&namer->found->kallsyms, iso_kallsyms_free);
    return;
  }
  find_shift (namer);

  /* Without a build-id, only an unchanged address shows that the machine wasn't restarted. */
  if (!same_build && namer->found->shift != 0)
    g_clear_pointer (&namer->found->kallsyms, iso_kallsyms_free);
}

static void
read_copy (Namer *namer)
{
  const IsoPerfModule *kernel = namer->kernel;
  g_auto (GStrv) copies = iso_search_kallsyms (&namer->recording->modules.search, kernel->build_id);

  for (char **copy = copies; *copy != NULL && namer->found->kallsyms == NULL; copy++) {
    g_autoptr (IsoKallsyms) kallsyms = iso_kallsyms_read (*copy, NULL);

    if (kallsyms != NULL && iso_kallsyms_landmark (kallsyms, kernel->label) != 0) {
      namer->found->kallsyms = g_steal_pointer (&kallsyms);
      find_shift (namer);
    }
  }
}

/* A stream may come to one later. */
static bool
may_name_drivers (const Namer *namer)
{
  return namer->recording->streamed ||
         namer->task->places[namer->task->n_places - 1].module != ISO_PERF_KERNEL;
}

static void
find_symbols (Namer *namer)
{
  const IsoPerfModule *kernel = namer->kernel;
  g_autofree char *running = iso_running_kernel_build_id ();
  bool same_build = iso_build_id_matches (kernel->build_id, running);
  bool same_boot = namer->recording->modules.same_boot;

  /* A sandbox hides the running kernel's build-id. */
  bool comparable = kernel->build_id[0] != '\0' && running[0] != '\0';

  if (has_landmark (kernel) && !may_name_drivers (namer))
    read_copy (namer);
  if (namer->found->kallsyms == NULL &&
      (same_build ? has_landmark (kernel) || same_boot : !comparable && same_boot))
    read_running_symbols (namer, same_build);
  if (has_landmark (kernel) && may_name_drivers (namer))
    read_copy (namer);
}

/* An uncompressed kernel, which has lines too. Returns how far it was moved when it ran. */
static guint64
find_image (Namer *namer)
{
  static const char *const layouts[][2] = { { "/usr/lib/debug/boot/vmlinux-", "" },
                                            { "/usr/lib/debug/lib/modules/", "/vmlinux" },
                                            { "/lib/modules/", "/build/vmlinux" },
                                            { "/boot/vmlinux-", "" } };
  IsoPerfModule *kernel = namer->kernel;
  const char *release = namer->recording->header.kernel_release;
  guint64 landmark = 0;

  if (!has_landmark (kernel) || kernel->build_id[0] == '\0')
    return 0;
  for (gsize i = 0; i < G_N_ELEMENTS (layouts) && kernel->binary == NULL; i++) {
    g_autofree char *path =
        g_strconcat (layouts[i][0], release != NULL ? release : "", layouts[i][1], NULL);

    iso_perf_module_find_file (kernel, &namer->recording->modules, path);
  }
  if (kernel->binary != NULL &&
      !iso_binary_address_of_symbol (kernel->binary, kernel->label, &landmark))
    g_clear_pointer (&kernel->binary, iso_binary_free);
  kernel->outcome = ISO_PERF_MISSING;
  return kernel->offset - landmark;
}

/* kallsyms calls "/lib/modules/…/snd-pcm.ko.xz" "snd_pcm". It is believed only about a driver that
 * is still where it was. */
static const IsoSymbolTable *
find_driver_symbols (const Namer *namer, const IsoPerfModule *driver)
{
  g_autofree char *name = g_strdelimit (g_path_get_basename (driver->path), "-", '_');

  name[strcspn (name, ".]")] = '\0';

  const IsoSymbolTable *table =
      name[0] != '\0' ? iso_kallsyms_table (namer->found->kallsyms, name + (name[0] == '[')) : NULL;

  if (table == NULL || namer->found->shift != 0)
    return NULL;

  gsize n = iso_vector_count_starts (&table->symbols, driver->start + MAX_DRIVER_PREAMBLE);

  return n > 0 && table->symbols.data[n - 1].start >= driver->start ? table : NULL;
}

/* `base` is what to take from an address to find it in the module's file. */
static void
name_places (const Namer *namer, IsoPerfModule *module, const IsoSymbolTable *table, guint64 base)
{
  IsoPerfNamingTask *task = namer->task;
  IsoResolver *resolver = iso_perf_module_resolver (module);
  guint32 index = task->places[task->ends.len].module;

  if (resolver != NULL || table != NULL)
    module->outcome = ISO_PERF_FOUND;
  while (task->ends.len < task->n_places && task->places[task->ends.len].module == index) {
    IsoPerfPlace *place = &task->places[task->ends.len];
    const IsoSymbol *symbol =
        table != NULL ? iso_symbol_table_find (table, place->address + namer->found->shift) : NULL;

    if (resolver != NULL) {
      place->address -= base;
      iso_resolver_locate (resolver, place->address, &task->locations);
    } else if (symbol != NULL) {
      g_autofree char *name = iso_symbol_function_name (symbol->name);

      iso_perf_naming_task_add (task, name);
      iso_vector_last (&task->locations).split_off = iso_symbol_is_split_off (symbol->name);
    }
    iso_vector_push (&task->ends, task->locations.len);
  }
}

static void
name_driver (const Namer *namer, IsoPerfModule *driver)
{
  const IsoSymbolTable *table =
      namer->found->kallsyms != NULL ? find_driver_symbols (namer, driver) : NULL;

  if (table == NULL && driver->build_id[0] != '\0' && driver->id == 0)
    iso_perf_module_find_file (driver, &namer->recording->modules, driver->path);
  name_places (namer, driver, table, driver->start);
}

static bool
search (Namer *namer, GError **error)
{
  const char *named_by_user = namer->recording->import->options->kallsyms;

  namer->found->searched = true;
  if (named_by_user == NULL) {
    namer->found->image_base = find_image (namer);
    find_symbols (namer);
    return true;
  }
  namer->found->kallsyms = iso_kallsyms_read (named_by_user, error);
  if (namer->found->kallsyms == NULL)
    return false;
  find_shift (namer);
  namer->kernel->outcome = ISO_PERF_FORBIDDEN; /* unless the list turns out to have addresses */
  return true;
}

bool
iso_perf_name_kernel (IsoPerfNamingTask *task, IsoPerfRecording *recording, GError **error)
{
  IsoPerfKernel *found = &recording->kernel;
  Namer namer = { recording, recording->modules.all.data[ISO_PERF_KERNEL], task, found };

  if (!found->searched && !search (&namer, error))
    return false;
  while (task->ends.len < task->n_places) {
    IsoPerfModule *module = recording->modules.all.data[task->places[task->ends.len].module];

    if (module != namer.kernel)
      name_driver (&namer, module);
    else
      name_places (&namer, module,
                   found->kallsyms != NULL ? iso_kallsyms_table (found->kallsyms, "") : NULL,
                   found->image_base);
  }
  return iso_job_advance (recording->import->job, task->n_places, error);
}
