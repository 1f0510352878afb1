#include "import/perf/places.h"

static void
add_place (IsoPerfPlaces *places, IsoPerfPlace place, IsoPerfTraits traits)
{
  iso_vector_push (&places->all, place);
  iso_vector_push (&places->traits, traits);
}

void
iso_perf_places_init (IsoPerfPlaces *places, IsoPerfRecording *recording)
{
  const IsoPerfEvents *events = &recording->header.events;

  *places =
      (IsoPerfPlaces){ recording, .recent = g_new0 (IsoPerfRecent, 1 << ISO_PERF_RECENT_BITS) };
  for (gsize i = 0; i < events->all.len; i++)
    places->needs_rules |=
        (events->all.data[i].sample_type & (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER)) != 0;
  for (guint32 module = 0; module < ISO_PERF_KERNEL; module++)
    add_place (places, (IsoPerfPlace){ .module = module },
               (IsoPerfTraits){ .dead_end = ISO_PERF_NOT_MAPPED });
  add_place (places, (IsoPerfPlace){ ISO_PERF_CUT_ADDRESS, ISO_PERF_TRUNCATED },
             (IsoPerfTraits){ .dead_end = ISO_PERF_NOT_MAPPED });
}

void
iso_perf_places_clear (IsoPerfPlaces *places)
{
  iso_vector_free (&places->all);
  iso_vector_free (&places->traits);
  iso_id_hash_clear (&places->index);
  g_free (places->recent);
}

void
iso_perf_places_forget_addresses (IsoPerfPlaces *places)
{
  memset (places->recent, 0, sizeof *places->recent << ISO_PERF_RECENT_BITS);
}

static bool
starts_thread (IsoBinary *binary, guint64 address)
{
  static const char *const starters[] = { "_start",
                                          "start_thread",
                                          "clone",
                                          "thread_start",
                                          "execute_native_thread_routine",
                                          "gomp_thread_start",
                                          "__libc_start_main",
                                          "__libc_start_call_main",
                                          "libc_start_main_stage2",
                                          "runtime.goexit",
                                          "runtime.mstart" };
  const IsoSymbol *function = iso_binary_function_at (binary, address);

  if (function == NULL || function->name == NULL)
    return true;
  for (gsize i = 0; i < G_N_ELEMENTS (starters); i++) {
    if (g_str_has_prefix (function->name, starters[i]))
      return true;
  }
  return false;
}

static bool
starts_go_stack (IsoBinary *binary, guint64 address)
{
  static const char *const roots[] = { "runtime.goexit", "runtime.mstart", "runtime.mcall",
                                       "runtime.rt0_go" };
  const IsoSymbol *function = iso_binary_function_at (binary, address);

  for (gsize i = 0; function != NULL && function->name != NULL && i < G_N_ELEMENTS (roots); i++) {
    gsize length = strlen (roots[i]);

    if (strncmp (function->name, roots[i], length) == 0 &&
        strchr (".", function->name[length]) != NULL)
      return true;
  }
  return false;
}

/* makecontext () and its kin make up a return address that follows no call: it is the start of a
 * function, after padding that belongs to none, or lies in the code that made the fiber. */
static bool
is_before_fiber (const IsoPerfModule *module, guint64 address, bool has_rule)
{
  if (has_rule && !g_str_has_prefix (iso_path_last_part (module->path), "libc"))
    return false;

  const IsoSymbol *next = iso_binary_function_at (module->binary, address + 1);
  const char *name = next != NULL && next->name != NULL ? next->name : "";

  return g_str_equal (name, "make_fcontext") ||
         (next != NULL && next->start == address + 1 &&
          (g_str_equal (name, "__start_context") || g_str_equal (name, "__startcontext") ||
           iso_binary_function_at (module->binary, address) == NULL));
}

static IsoPerfTraits
find_traits (const IsoPerfPlaces *places, IsoPerfPlace place)
{
  const IsoPerfModule *module = places->recording->modules.all.data[place.module];
  IsoPerfTraits traits = { .dead_end = ISO_PERF_NOT_UNWOUND };
  guint64 address = place.address;

  if (place.function != 0 && places->needs_rules) {
    traits.rule = iso_perf_jit_rule_at (module->jit, place.function - 1, address);
    traits.loses_caller = traits.rule != NULL && !iso_unwind_rule_has_frame (traits.rule);
  }

  if (module->binary == NULL || module->overwritten || !places->needs_rules) {
    if (module->kind == ISO_PERF_MODULE_FILE)
      traits.dead_end = ISO_PERF_MODULE_ABSENT;
    traits.may_have_frame =
        module->kind == ISO_PERF_MODULE_JIT || module->kind == ISO_PERF_MODULE_VDSO;
    return traits;
  }
  traits.rule = iso_binary_unwind_rule (module->binary, address);
  traits.before_fiber = is_before_fiber (module, address, traits.rule != NULL);
  traits.starts_go_stack = starts_go_stack (module->binary, address);
  traits.may_have_frame = iso_binary_info (module->binary)->has_code;
  if (!traits.may_have_frame)
    traits.dead_end = ISO_PERF_ONLY_DEBUG_FILE;
  traits.loses_caller = traits.rule != NULL && !iso_unwind_rule_has_frame (traits.rule);
  traits.starts_thread = traits.loses_caller
                             ? starts_thread (module->binary, address)
                             : traits.rule != NULL && iso_unwind_rule_is_outermost (traits.rule);
  return traits;
}

static bool
place_matches (const void *table, guint32 id, const void *key)
{
  const IsoPerfPlace *a = (const IsoPerfPlace *) table + id, *b = key;

  return a->address == b->address && a->module == b->module && a->function == b->function;
}

static guint32
intern (IsoPerfPlaces *places, IsoPerfPlace place, bool ambiguous)
{
  guint64 hash = iso_hash_mix (place.address ^ iso_pair (place.module, place.function) << 8);
  guint32 *id = iso_id_hash_place (&places->index, hash, place_matches, places->all.data, &place);

  if (*id == 0) {
    IsoPerfTraits traits = find_traits (places, place);

    traits.ambiguous = ambiguous;
    *id = places->all.len;
    add_place (places, place, traits);
  }
  return *id;
}

static guint32
place_in_mapping (IsoPerfPlaces *places, const IsoPerfMapping *mapping, IsoPerfRecent *recent,
                  IsoPerfMoment moment)
{
  const IsoPerfModules *modules = &places->recording->modules;
  IsoPerfModule *module = modules->all.data[mapping->owner];
  IsoPerfPlace place = { .module = mapping->owner };
  guint64 offset = recent->address - mapping->start + mapping->offset;
  bool ambiguous = false;

  iso_perf_module_open (module, modules, places->recording->history.spaces.data[recent->space].pid);
  /* Generated code that has no name yet may get one later, by its address. */
  if (module->kind == ISO_PERF_MODULE_JIT && modules->growing)
    place.address = recent->address;
  if (module->kind == ISO_PERF_MODULE_DRIVER) {
    place.address = recent->address;
  } else if (module->jit != NULL) {
    const IsoPerfMapping *function =
        iso_perf_jit_function_at (module->jit, recent->address, moment, &recent->valid, &ambiguous);

    if (function != NULL)
      place = (IsoPerfPlace){ recent->address, mapping->owner, function->owner + 1 };
  } else if (module->binary != NULL &&
             !iso_binary_address_of_offset (module->binary, offset, module->offset,
                                            &place.address)) {
    place.address = 0;
  }
  return intern (places, place, ambiguous);
}

void
iso_perf_places_look_up (IsoPerfPlaces *places, IsoPerfRecent *recent, IsoPerfMoment moment)
{
  const IsoPerfMapping *mapping = iso_perf_history_find_mapping (
      &places->recording->history, recent->space, recent->address, moment, &recent->valid);

  if (mapping != NULL)
    recent->place = place_in_mapping (places, mapping, recent, moment);
  else if (recent->space == ISO_PERF_KERNEL_SPACE)
    recent->place = intern (places, (IsoPerfPlace){ recent->address, ISO_PERF_KERNEL }, false);
  else
    recent->place = ISO_PERF_UNKNOWN;
}
