#include "record/recipe.h"

#include "base/error.h"
#include "base/proc.h"
#include "base/sandbox.h"
#include "model/runs.h"

#include <glib/gi18n.h>

#define WRAPPERS                                                                                   \
  "(ba|da|z)?sh|chrt|env|exec|ionice|nice|numactl|setarch|stdbuf|taskset|time|timeout"
#define WRAPPER_ARGUMENT "^($|-|\\w+=|(0x[[:xdigit:]]+|[\\d.,-]+[smh]?)$)"

#define GROUP "Recipe"
#define MAX_SECONDS 1e6

enum {
  PERF = 1 << ISO_TOOL_PERF,
  VALGRIND = 1 << ISO_TOOL_CALLGRIND | 1 << ISO_TOOL_CACHEGRIND,
  OPENCV = 1 << ISO_TOOL_OPENCV,
  HEAP = 1 << ISO_TOOL_HEAP,
  ALL = PERF | VALGRIND | OPENCV | HEAP,
};

const char *const iso_tool_names[] = { "perf", "callgrind", "cachegrind", "opencv", "heap", NULL };

#define FIELD(type, field) G_OPTION_ARG_##type, offsetof (IsoRecipe, field)

const IsoSetting iso_settings_of_recipe[] = {
  { "runs", FIELD (INT, runs), ALL, 1, ISO_MAX_RUNS, N_ ("N"),
    N_ ("Run the command N times, so that a comparison can tell noise from change") },
  { "pid", FIELD (FILENAME_ARRAY, pids), PERF, 0, 0, N_ ("PID[,PID…]"),
    N_ ("Record running processes and their children instead of a command"), 'p' },
  { "all", FIELD (NONE, all), PERF, 0, 0, NULL, N_ ("Record the whole system instead of a command"),
    'a' },
  { "directory", FIELD (FILENAME, folder), ALL, 0, 0, N_ ("DIR"), N_ ("Run the command there") },
  { "env", FIELD (FILENAME_ARRAY, environment), ALL, 0, 0, N_ ("NAME=VALUE"),
    N_ ("Set a variable for the command") },
  { "build", FIELD (FILENAME, build), ALL, 0, 0, N_ ("COMMAND"),
    N_ ("Run this first, and record only if it succeeds") },
  { "events", FIELD (FILENAME, events), PERF, 0, 0, N_ ("LIST"),
    N_ ("Sample these events, as “perf list” names them"), 'e' },
  { "frequency", FIELD (INT, frequency), PERF, 1, 100000, N_ ("HZ"),
    N_ ("Take this many samples a second (997)"), 'F' },
  { "stack-size", FIELD (INT, stack_size), PERF, 8, 65528, N_ ("BYTES"),
    N_ ("Copy this much of the stack with each sample (16384)") },
  { "frame-pointers", FIELD (NONE, frame_pointers), PERF, 0, 0, NULL,
    N_ ("Follow frame pointers instead of copying the stack") },
  { "off-cpu", FIELD (NONE, off_cpu), PERF, 0, 0, NULL, N_ ("Record waiting as well") },
  { "paused", FIELD (NONE, paused), PERF, 0, 0, NULL, N_ ("Start with recording paused") },
  { "delay", FIELD (DOUBLE, delay), PERF, 0, MAX_SECONDS, N_ ("SECONDS"),
    N_ ("Start recording this long after the program") },
  { "duration", FIELD (DOUBLE, duration), ALL, 0, MAX_SECONDS, N_ ("SECONDS"),
    N_ ("Stop after recording this long") },
  { "keep-last", FIELD (DOUBLE, keep_last), PERF | OPENCV, 0, MAX_SECONDS, N_ ("SECONDS"),
    N_ ("Keep only this much of the end") },
  { "max-size", FIELD (INT, max_size), PERF | OPENCV, 0, 1 << 20, N_ ("MIB"),
    N_ ("Stop when the tool has written this much") },
  { "cpus", FIELD (FILENAME, cpus), ALL, 0, 0, N_ ("LIST"),
    N_ ("Run and record on these processors only, such as 0,2-3") },
  { "no-children", FIELD (NONE, no_children), PERF | VALGRIND, 0, 0, NULL,
    N_ ("Leave out child processes") },
  { "no-regions", FIELD (NONE, no_regions), PERF, 0, 0, NULL,
    N_ ("Leave out ITT tasks, OpenCV’s marks and parallel loops") },
  { "skip-domains", FIELD (FILENAME, skipped_domains), PERF | OPENCV, 0, 0, N_ ("LIST"),
    N_ ("Leave out these ITT domains; OpenCVTrace is that of OpenCV’s marks") },
  { "no-simulation", FIELD (NONE, no_simulation), VALGRIND, 0, 0, NULL,
    N_ ("Count instructions only, without simulating caches and branches") },
  { "whole-stacks", FIELD (NONE, whole_stacks), 1 << ISO_TOOL_CALLGRIND, 0, 0, NULL,
    N_ ("Keep each function’s callers, for exact call paths; slower and larger") },
  { "trace-depth", FIELD (INT, trace_depth), OPENCV, 0, 1000, N_ ("N"),
    N_ ("Trace this many levels inside OpenCV (0, which is all)") },
  { "trace-children", FIELD (INT, trace_children), OPENCV, 0, G_MAXINT, N_ ("N"),
    N_ ("Trace this many regions directly inside another (0, which is all)") },
  { NULL },
};

/* The frequency is prime, so that sampling doesn't fall in step with a periodic program. */
static const IsoRecipe defaults = { .runs = 1, .frequency = 997, .stack_size = 16384 };

IsoRecipe *
iso_recipe_new (void)
{
  return g_memdup2 (&defaults, sizeof defaults);
}

IsoRecipe *
iso_recipe_copy (const IsoRecipe *recipe)
{
  IsoRecipe *copy = g_memdup2 (recipe, sizeof *recipe);

  copy->command = g_strdupv (recipe->command);
  copy->pids = g_strdupv (recipe->pids);
  copy->folder = g_strdup (recipe->folder);
  copy->environment = g_strdupv (recipe->environment);
  copy->build = g_strdup (recipe->build);
  copy->events = g_strdup (recipe->events);
  copy->cpus = g_strdup (recipe->cpus);
  copy->skipped_domains = g_strdup (recipe->skipped_domains);
  return copy;
}

void
iso_recipe_free (IsoRecipe *recipe)
{
  g_strfreev (recipe->command);
  g_strfreev (recipe->pids);
  g_free (recipe->folder);
  g_strfreev (recipe->environment);
  g_free (recipe->build);
  g_free (recipe->events);
  g_free (recipe->cpus);
  g_free (recipe->skipped_domains);
  g_free (recipe);
}

static bool
is_text (const IsoSetting *setting)
{
  return setting->type == G_OPTION_ARG_FILENAME || setting->type == G_OPTION_ARG_FILENAME_ARRAY;
}

static double
number_of (const IsoSetting *setting, const IsoRecipe *recipe)
{
  const void *place = iso_setting_place (setting, recipe);

  return setting->type == G_OPTION_ARG_DOUBLE ? *(const double *) place : *(const int *) place;
}

static bool
is_default (const IsoSetting *setting, const IsoRecipe *recipe)
{
  return is_text (setting) ? *(void **) iso_setting_place (setting, recipe) == NULL
                           : number_of (setting, recipe) == number_of (setting, &defaults);
}

static bool
check_setting (const IsoSetting *setting, const IsoRecipe *recipe, GError **error)
{
  if (is_default (setting, recipe))
    return true;
  if (!iso_setting_applies (setting, recipe->tool))
    return iso_fail (error, ISO_ERROR_USAGE, _ ("--%s doesn’t apply to recording with %s"),
                     setting->name, iso_tool_names[recipe->tool]);
  if (setting->max > 0 &&
      !(number_of (setting, recipe) >= setting->min && number_of (setting, recipe) <= setting->max))
    return iso_fail (error, ISO_ERROR_USAGE, _ ("--%s takes a number from %.0f to %.0f"),
                     setting->name, setting->min, setting->max);
  return true;
}

IsoIds
iso_recipe_pids (const IsoRecipe *recipe)
{
  g_auto (IsoIdMap) seen = { 0 };
  g_autofree char *list = recipe->pids != NULL ? g_strjoinv (",", recipe->pids) : g_strdup ("");
  g_auto (GStrv) words = g_strsplit (list, ",", -1);
  IsoIds pids = { 0 };

  for (char **word = words; *word != NULL; word++) {
    guint64 pid = 0;

    if (**word == '\0')
      continue;
    g_ascii_string_to_unsigned (*word, 10, 1, G_MAXINT, &pid, NULL);
    if ((*iso_id_map_place (&seen, pid))++ == 0)
      iso_vector_push (&pids, pid);
  }
  return pids;
}

/* The first word that is no wrapper such as taskset or “sh -c”, nor one of its arguments. */
static char *
find_program (GStrv command)
{
  g_autoptr (GRegex) wrapper = g_regex_new ("^(.*/)?(" WRAPPERS ")$", G_REGEX_RAW, 0, NULL);

  if (!g_regex_match (wrapper, command[0], 0, NULL))
    return g_strdup (command[0]);

  g_autofree char *text = g_strjoinv (" ", command + 1);
  g_auto (GStrv) words = g_strsplit_set (text, " \t\n;&|()<>'\"", -1);

  for (char **word = words; *word != NULL; word++) {
    if (g_str_equal (*word, "cd") && word[1] != NULL)
      word++;
    else if (!g_regex_match (wrapper, *word, 0, NULL) &&
             !g_regex_match_simple (WRAPPER_ARGUMENT, *word, G_REGEX_RAW, 0))
      return g_strdup (*word);
  }
  return g_strdup (command[0]);
}

char *
iso_recipe_program_name (const IsoRecipe *recipe)
{
  g_auto (IsoIds) pids = iso_recipe_pids (recipe);
  IsoProcessStatus status;

  g_autofree char *program = recipe->command != NULL ? find_program (recipe->command) : NULL;

  if (program != NULL)
    return g_path_get_basename (program);
  if (pids.len > 0 && !iso_is_sandboxed () && iso_process_status ((int) pids.data[0], &status))
    return g_strdelimit (g_utf8_make_valid (status.name, -1), "/", '-');
  return g_strdup (recipe->all ? "system" : "process");
}

static bool
check_target (const IsoRecipe *recipe, GError **error)
{
  g_auto (IsoIds) pids = iso_recipe_pids (recipe);
  bool are_ids = recipe->pids == NULL || pids.len > 0;

  for (gsize i = 0; i < pids.len; i++)
    are_ids &= pids.data[i] != 0;
  if ((recipe->command != NULL) + (recipe->pids != NULL) + (recipe->all != 0) != 1)
    return iso_fail (error, ISO_ERROR_USAGE,
                     _ ("name either a command to run, the ids of running processes, or --all"));
  if (!are_ids)
    return iso_fail (error, ISO_ERROR_USAGE, _ ("--pid takes ids of processes, such as 812,815"));
  if (recipe->all && recipe->no_children)
    return iso_fail (error, ISO_ERROR_USAGE, _ ("--all can’t leave out child processes"));
  if (iso_recipe_attaches (recipe) && (recipe->cpus != NULL || recipe->environment != NULL))
    return iso_fail (error, ISO_ERROR_USAGE,
                     _ ("the processors and variables of a running process can’t be chosen"));
  if (iso_recipe_attaches (recipe) && recipe->runs > 1 && recipe->duration == 0)
    return iso_fail (error, ISO_ERROR_USAGE,
                     _ ("several runs of a running process need a duration for each"));
  return true;
}

bool
iso_recipe_check (const IsoRecipe *recipe, GError **error)
{
  for (const IsoSetting *setting = iso_settings_of_recipe; setting->name != NULL; setting++) {
    if (!check_setting (setting, recipe, error))
      return false;
  }
  if (!check_target (recipe, error))
    return false;
  if (recipe->paused && recipe->delay > 0)
    return iso_fail (error, ISO_ERROR_USAGE, _ ("start either paused or after a delay, not both"));
  if (recipe->cpus != NULL &&
      !g_regex_match_simple ("^\\d+(-\\d+)?(,\\d+(-\\d+)?)*$", recipe->cpus, 0, 0))
    return iso_fail (error, ISO_ERROR_USAGE, _ ("“%s” is no list of processors, such as 0,2-3"),
                     recipe->cpus);
  for (char **entry = recipe->environment; entry != NULL && *entry != NULL; entry++) {
    if (**entry == '=' || strchr (*entry, '=') == NULL)
      return iso_fail (error, ISO_ERROR_USAGE, _ ("“%s” is not of the form NAME=VALUE"), *entry);
  }
  return true;
}

bool
iso_recipe_same_program (const IsoRecipe *a, const IsoRecipe *b)
{
  if (a->tool != b->tool || a->all != b->all)
    return false;
  if (a->pids != NULL && b->pids != NULL)
    return g_strv_equal ((const char *const *) a->pids, (const char *const *) b->pids);
  if (a->command == NULL || b->command == NULL)
    return a->command == b->command;
  if (g_strcmp0 (a->folder, b->folder) != 0)
    return false;

  g_autofree char *first = find_program (a->command), *second = find_program (b->command);

  return g_str_equal (first, second);
}

static void
store_words (GKeyFile *file, const char *key, GStrv words)
{
  g_key_file_set_string_list (file, GROUP, key, (const char *const *) words, g_strv_length (words));
}

void
iso_recipe_store (const IsoRecipe *recipe, GKeyFile *file)
{
  g_key_file_set_string (file, GROUP, "tool", iso_tool_names[recipe->tool]);
  if (recipe->command != NULL)
    store_words (file, "command", recipe->command);
  for (const IsoSetting *setting = iso_settings_of_recipe; setting->name != NULL; setting++) {
    void *place = iso_setting_place (setting, recipe);

    if (is_default (setting, recipe))
      continue;
    if (setting->type == G_OPTION_ARG_FILENAME)
      g_key_file_set_string (file, GROUP, setting->name, *(char **) place);
    else if (setting->type == G_OPTION_ARG_FILENAME_ARRAY)
      store_words (file, setting->name, *(GStrv *) place);
    else
      g_key_file_set_double (file, GROUP, setting->name, number_of (setting, recipe));
  }
}

static GStrv
restore_words (GKeyFile *file, const char *key)
{
  g_auto (GStrv) words = g_key_file_get_string_list (file, GROUP, key, NULL, NULL);

  return words != NULL && words[0] != NULL ? g_steal_pointer (&words) : NULL;
}

IsoRecipe *
iso_recipe_restore (GKeyFile *file)
{
  IsoRecipe *recipe = iso_recipe_new ();
  g_autofree char *tool = g_key_file_get_string (file, GROUP, "tool", NULL);

  for (IsoTool i = 0; i < ISO_N_TOOLS; i++) {
    if (g_strcmp0 (tool, iso_tool_names[i]) == 0)
      recipe->tool = i;
  }
  recipe->command = restore_words (file, "command");
  for (const IsoSetting *setting = iso_settings_of_recipe; setting->name != NULL; setting++) {
    void *place = iso_setting_place (setting, recipe);

    if (!g_key_file_has_key (file, GROUP, setting->name, NULL))
      continue;
    if (setting->type == G_OPTION_ARG_FILENAME)
      *(char **) place = g_key_file_get_string (file, GROUP, setting->name, NULL);
    else if (setting->type == G_OPTION_ARG_FILENAME_ARRAY)
      *(GStrv *) place = restore_words (file, setting->name);
    else if (setting->type == G_OPTION_ARG_DOUBLE)
      *(double *) place = g_key_file_get_double (file, GROUP, setting->name, NULL);
    else
      *(int *) place = g_key_file_get_integer (file, GROUP, setting->name, NULL);
  }
  return recipe;
}
