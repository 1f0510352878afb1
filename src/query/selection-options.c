#include "query/selection-options.h"

#include "base/decimal.h"
#include "base/error.h"

#include "query/names/names.h"
#include "query/names/search.h"
#include "query/within/region-spans.h"
#include "query/workers/bodies.h"

#include <glib/gi18n.h>

/* Names are taken as file names, which GLib passes on unconverted whatever the locale. */
#define NAME G_OPTION_ARG_FILENAME
#define NAMES G_OPTION_ARG_FILENAME_ARRAY

GOptionEntry *
iso_selection_options_entries (IsoSelectionOptions *options)
{
  GStrv *transforms = options->transforms;
  const GOptionEntry entries[] = {
    { "metric", 0, 0, NAME, &options->metric, N_ ("The event to weigh by"), N_ ("NAME") },
    { "thread", 0, 0, NAMES, &options->threads, N_ ("Only this thread"), N_ ("ID|NAME") },
    { "process", 0, 0, NAMES, &options->processes, N_ ("Only this process"), N_ ("ID|NAME|FILE") },
    { "hide-thread", 0, 0, NAMES, &options->hidden_threads, N_ ("Not this thread"),
      N_ ("ID|NAME") },
    { "part", 0, 0, NAMES, &options->parts, N_ ("Only this part of a Callgrind run"), "N" },
    { "run", 0, 0, NAMES, &options->runs, N_ ("Only this one of several runs"), "N" },
    { "time", 0, 0, NAME, &options->time, N_ ("Only this range, such as 1.2..1.45 or 300ms.."),
      N_ ("FROM..TO") },
    { "in", 0, 0, NAME, &options->region, N_ ("Only what ran inside this region, with its workers"),
      N_ ("REGION") },
    { "instance", 0, 0, NAMES, &options->instances,
      N_ ("With --in: only this instance of the region, from 1"), "N" },
    { "by-region", 0, 0, G_OPTION_ARG_NONE, &options->by_region,
      N_ ("Put samples under the regions that they fell in"), NULL },
    { "no-join", 0, 0, G_OPTION_ARG_NONE, &options->no_join,
      N_ ("Leave workers’ stacks as they were recorded"), NULL },
    { "focus", 0, 0, NAMES, &transforms[ISO_TRANSFORM_FOCUS],
      N_ ("Only the stacks that hold this function"), N_ ("NAME") },
    { "drop", 0, 0, NAMES, &transforms[ISO_TRANSFORM_DROP],
      N_ ("Not the stacks that hold this function"), N_ ("NAME") },
    { "merge", 0, 0, NAMES, &transforms[ISO_TRANSFORM_MERGE],
      N_ ("Charge this function to its callers"), N_ ("NAME") },
    { "merge-module", 0, 0, NAMES, &transforms[ISO_TRANSFORM_MERGE_MODULE],
      N_ ("Charge this module or category to its callers"), N_ ("NAME") },
    { "collapse-module", 0, 0, NAMES, &transforms[ISO_TRANSFORM_COLLAPSE_MODULE],
      N_ ("Keep only this library’s entry points"), N_ ("NAME") },
    { "collapse-recursion", 0, 0, NAMES, &transforms[ISO_TRANSFORM_COLLAPSE_RECURSION],
      N_ ("Fold this function’s calls of itself"), N_ ("NAME") },
    { "no-inline", 0, 0, G_OPTION_ARG_NONE, &options->no_inline,
      N_ ("Charge inlined functions to their callers"), NULL },
    { "my-code", 0, 0, G_OPTION_ARG_NONE, &options->own_code_only,
      N_ ("Charge libraries and system headers to their callers"), NULL },
    { "own", 0, 0, NAMES, &options->own, N_ ("Count this module, file or folder as my code"),
      N_ ("PATH") },
    { "not-own", 0, 0, NAMES, &options->not_own, N_ ("Don’t count it as my code"), N_ ("PATH") },
    G_OPTION_ENTRY_NULL,
  };

  return g_memdup2 (entries, sizeof entries);
}

void
iso_selection_options_clear (IsoSelectionOptions *options)
{
  g_free (options->metric);
  g_free (options->time);
  g_strfreev (options->threads);
  g_strfreev (options->hidden_threads);
  g_strfreev (options->processes);
  g_strfreev (options->parts);
  g_strfreev (options->runs);
  for (gsize i = 0; i < G_N_ELEMENTS (options->transforms); i++)
    g_strfreev (options->transforms[i]);
  g_strfreev (options->own);
  g_strfreev (options->not_own);
  g_free (options->region);
  g_strfreev (options->instances);
}

/* perf adds modifiers to the name that the user recorded with: "cycles" becomes "cycles:u". */
static IsoMetricId
find_without_modifiers (const IsoProfile *profile, const char *name)
{
  IsoMetricId found = ISO_NO_METRIC;

  for (IsoMetricId id = 0; id < profile->metrics.len; id++) {
    IsoText rest = iso_text (iso_metric_name (profile, id));

    if (!iso_text_take (&rest, name) || *rest.start != ':')
      continue;
    if (found != ISO_NO_METRIC)
      return ISO_NO_METRIC;
    found = id;
  }
  return found;
}

bool
iso_choose_metric (const char *name, const IsoProfile *profile, IsoMetricId *metric, GError **error)
{
  if (name == NULL)
    return true;
  if ((*metric = iso_profile_find_metric (profile, name)) != ISO_NO_METRIC ||
      (*metric = find_without_modifiers (profile, name)) != ISO_NO_METRIC)
    return true;

  g_autofree char *names = iso_profile_list_metrics (profile);

  return iso_fail (error, ISO_ERROR_USAGE, _ ("no metric is called “%s”; the profile has: %s"),
                   name, names);
}

/* Leaves `time` alone for empty text. */
static bool
parse_time (const char *word, IsoTime *time)
{
  static const struct {
    const char *name;
    int exponent;
  } units[] = { { "ns", 0 }, { "us", 3 }, { "µs", 3 }, { "ms", 6 }, { "s", 9 }, { "", 9 } };
  gsize unit = 0;

  while (!g_str_has_suffix (word, units[unit].name))
    unit++;

  IsoText number =
      iso_text_strip ((IsoText){ word, word + strlen (word) - strlen (units[unit].name) });

  return *word == '\0' ||
         (iso_text_take_scaled (&number, units[unit].exponent, time) && iso_text_is_empty (number));
}

static bool
select_time (const char *range, const IsoProfile *profile, IsoSelection *selection, GError **error)
{
  if (range == NULL)
    return true;

  g_auto (GStrv) ends = g_strsplit (range, "..", 2);

  if (g_strv_length (ends) != 2 || !parse_time (ends[0], &selection->from) ||
      !parse_time (ends[1], &selection->to) || selection->from >= selection->to)
    return iso_fail (error, ISO_ERROR_USAGE,
                     _ ("--time needs a range such as 1.2..1.45 or 300ms..2s, not “%s”"), range);
  if (!iso_metric_has_times (profile, selection->metric))
    return iso_fail (error, ISO_ERROR_USAGE,
                     _ ("--time can’t be used: “%s” was recorded without times"),
                     iso_metric_name (profile, selection->metric));
  return true;
}

static bool
select_instances (GStrv words, const IsoRegionSpans *spans, IsoSelection *selection, GError **error)
{
  guint32 last = 0;

  for (gsize i = 0; i < spans->len; i++)
    last = MAX (last, spans->data[i].number);
  for (guint64 number; words != NULL && *words != NULL; words++) {
    if (!g_ascii_string_to_unsigned (*words, 10, 1, last, &number, NULL))
      return iso_fail (error, ISO_ERROR_USAGE,
                       _ ("“%s” has no instance “%s”; they are numbered from 1 to %u"),
                       selection->region, *words, last);
    iso_selection_add_instance (selection, number);
  }
  return true;
}

static bool
select_region (const IsoSelectionOptions *options, const IsoProfile *profile,
               IsoSelection *selection, GError **error)
{
  if (options->by_region && profile->lanes.len == 0)
    return iso_fail (error, ISO_ERROR_USAGE,
                     _ ("--by-region can’t be used: the profile has no regions"));
  if (options->region == NULL)
    return options->instances == NULL ||
           iso_fail (error, ISO_ERROR_USAGE, _ ("--instance needs --in to name the region"));

  g_auto (IsoRegionSpans) spans = { 0 };

  if (!iso_choose_region (profile, options->region, &spans, error))
    return false;
  if (!iso_metric_has_times (profile, selection->metric))
    return iso_fail (error, ISO_ERROR_USAGE,
                     _ ("--in can’t be used: “%s” was recorded without times"),
                     iso_metric_name (profile, selection->metric));
  if (!iso_metric_has_regions (profile, selection->metric))
    return iso_fail (error, ISO_ERROR_USAGE,
                     _ ("--in can’t be used: “%s” comes from a recording without regions"),
                     iso_metric_name (profile, selection->metric));
  iso_selection_set_region (selection, options->region);
  return select_instances (options->instances, &spans, selection, error);
}

typedef bool (*ThreadTest) (const IsoProfile *profile, const IsoThread *thread, const char *word);

static bool
is_number (const char *word, gint64 number)
{
  return g_ascii_string_to_signed (word, 10, number, number, NULL, NULL);
}

static bool
is_thread (const IsoProfile *profile, const IsoThread *thread, const char *word)
{
  g_autofree char *title = iso_thread_title (profile, thread - profile->threads.data);
  g_autofree char *role = iso_role_title (profile, thread->role);

  return g_str_equal (word, title) || g_str_equal (word, role) ||
         is_number (word, thread->tid != ISO_UNKNOWN ? thread->tid : thread->pid) ||
         g_str_equal (word, iso_profile_string (profile, thread->name));
}

static bool
is_process (const IsoProfile *profile, const IsoThread *thread, const char *word)
{
  g_autofree char *title = iso_process_title (profile, thread - profile->threads.data);

  return g_str_equal (word, title) || is_number (word, thread->pid) ||
         (thread->process_name != 0 &&
          g_str_equal (word, iso_profile_string (profile, thread->process_name))) ||
         (thread->origin != 0 && g_str_equal (word, iso_profile_string (profile, thread->origin)));
}

static bool
is_part (const IsoProfile *profile, const IsoThread *thread, const char *word)
{
  return is_number (word, MAX (thread->part, 1));
}

/* Hides the threads that are named, or else those that aren't. Returns a word that names none. */
static const char *
hide_threads (GStrv words, ThreadTest test, bool hide_named, const IsoProfile *profile,
              IsoSelection *selection)
{
  g_autofree bool *named = g_new0 (bool, profile->threads.len);

  for (GStrv word = words; word != NULL && *word != NULL; word++) {
    bool any = false;

    for (IsoThreadId id = 0; id < profile->threads.len; id++) {
      if (test (profile, &profile->threads.data[id], *word))
        named[id] = any = true;
    }
    if (!any)
      return *word;
  }
  for (IsoThreadId id = 0; id < profile->threads.len; id++)
    named[profile->threads.data[id].role] |= named[id];
  for (IsoThreadId id = 0; words != NULL && id < profile->threads.len; id++) {
    if (named[profile->threads.data[id].role] == hide_named)
      iso_selection_show_thread (selection, id, false);
  }
  return NULL;
}

static bool
select_runs (GStrv words, const IsoProfile *profile, IsoSelection *selection, GError **error)
{
  for (IsoRunId id = 0; words != NULL && id < profile->runs.len; id++)
    iso_selection_show_run (selection, id, false);
  for (GStrv word = words; word != NULL && *word != NULL; word++) {
    bool any = false;

    for (IsoRunId id = 0; id < profile->runs.len; id++) {
      if (is_number (*word, profile->runs.data[id].number)) {
        iso_selection_show_run (selection, id, true);
        any = true;
      }
    }
    if (!any)
      return iso_fail (error, ISO_ERROR_USAGE, _ ("the profile has no run “%s”"), *word);
  }
  return true;
}

static bool
select_threads (const IsoSelectionOptions *options, const IsoProfile *profile,
                IsoSelection *selection, GError **error)
{
  const char *word;

  if ((word = hide_threads (options->parts, is_part, false, profile, selection)) != NULL)
    return iso_fail (error, ISO_ERROR_USAGE, _ ("the profile has no part “%s”"), word);
  if ((word = hide_threads (options->processes, is_process, false, profile, selection)) != NULL)
    return iso_fail (error, ISO_ERROR_USAGE,
                     _ ("no process has the id or name “%s”; “report --by process” lists them"),
                     word);
  if ((word = hide_threads (options->threads, is_thread, false, profile, selection)) != NULL ||
      (word = hide_threads (options->hidden_threads, is_thread, true, profile, selection)) != NULL)
    return iso_fail (error, ISO_ERROR_USAGE,
                     _ ("no thread has the id or name “%s”; “report --by thread” lists them"),
                     word);
  return true;
}

/* "libm", "libm.so.6" and the whole path all name the same module. */
static IsoIds
find_modules (const IsoProfile *profile, const char *name)
{
  IsoIds found = { 0 };

  for (IsoModuleId id = 1; id < profile->modules.len; id++) {
    const char *path = iso_module_path (profile, id);
    IsoText rest = iso_text (iso_path_last_part (path));

    if (g_str_equal (path, name) ||
        (iso_text_take (&rest, name) &&
         (iso_text_is_empty (rest) || iso_text_has_prefix (rest, ".so"))))
      iso_vector_push (&found, id);
  }
  return found;
}

static IsoIds
find_functions (const IsoProfile *profile, const IsoSelection *selection, const char *name)
{
  return selection->no_join ? iso_find_functions (profile, name)
                            : iso_bodies_find_functions (profile, name);
}

static bool
select_transforms (GStrv names, IsoTransformKind kind, const IsoProfile *profile,
                   IsoSelection *selection, GError **error)
{
  bool of_module = kind == ISO_TRANSFORM_MERGE_MODULE || kind == ISO_TRANSFORM_COLLAPSE_MODULE;

  for (guint32 i = 0; names != NULL && names[i] != NULL; i++) {
    g_auto (IsoIds) subjects = of_module ? find_modules (profile, names[i])
                                         : find_functions (profile, selection, names[i]);

    if (subjects.len == 0)
      return iso_fail (
          error, ISO_ERROR_USAGE,
          of_module ? _ ("no module is called “%s”") : _ ("no function is called “%s”"), names[i]);
    for (gsize j = 0; j < subjects.len; j++)
      iso_vector_push (&selection->transforms, (IsoTransform){ kind, subjects.data[j], i + 1 });
  }
  return true;
}

static void
add_corrections (GStrvBuilder *corrections, const char *sign, GStrv paths)
{
  for (; paths != NULL && *paths != NULL; paths++) {
    g_autofree char *absolute = g_canonicalize_filename (*paths, NULL);
    g_autofree char *as_typed = g_strconcat (sign, *paths, NULL);
    g_autofree char *from_here = g_strconcat (sign, absolute, NULL);

    /* A profile's own paths can be relative too. */
    g_strv_builder_add_many (corrections, as_typed, from_here, NULL);
  }
}

IsoSelection *
iso_selection_options_apply (const IsoSelectionOptions *options, const IsoProfile *profile,
                             GError **error)
{
  g_autoptr (IsoSelection) selection = iso_selection_new (profile);
  g_autoptr (GStrvBuilder) corrections = g_strv_builder_new ();

  selection->no_join = options->no_join;
  selection->by_region = options->by_region;
  if (!iso_choose_metric (options->metric, profile, &selection->metric, error) ||
      !select_region (options, profile, selection, error) ||
      !select_time (options->time, profile, selection, error) ||
      !select_threads (options, profile, selection, error) ||
      !select_runs (options->runs, profile, selection, error))
    return NULL;
  for (IsoTransformKind kind = 0; kind < G_N_ELEMENTS (options->transforms); kind++) {
    if (!select_transforms (options->transforms[kind], kind, profile, selection, error))
      return NULL;
  }
  iso_selection_set_transform (selection, (IsoTransform){ ISO_TRANSFORM_HIDE_INLINED },
                               options->no_inline);
  iso_selection_set_transform (selection, (IsoTransform){ ISO_TRANSFORM_OWN_CODE_ONLY },
                               options->own_code_only);
  add_corrections (corrections, "+", options->own);
  add_corrections (corrections, "-", options->not_own);
  selection->ownership = g_strv_builder_end (corrections);
  return g_steal_pointer (&selection);
}

bool
iso_choose_function (const IsoAnalysis *analysis, const char *name, IsoFunctionId *function,
                     GError **error)
{
  g_auto (IsoIds) found =
      find_functions (iso_profile_as_recorded (analysis->profile), analysis->selection, name);

  for (gsize i = 0; i < found.len; i++) {
    if (i == 0 || analysis->functions[found.data[i]].total > analysis->functions[*function].total)
      *function = found.data[i];
  }
  return found.len > 0 || iso_fail (error, ISO_ERROR_USAGE, _ ("no function is called “%s”"), name);
}
