#include "cli/command.h"

#include "base/error.h"
#include "cli/input.h"
#include "cli/output.h"
#include "cli/source-options.h"
#include "export/annotated.h"
#include "query/compare/comparison.h"
#include "query/names/search.h"

#include <glib/gi18n.h>

#define MAX_NAMESAKES 5

typedef struct {
  char *function;
  char *baseline;
  char *format;
  char *syntax;
  gboolean assembly;
  int context;
  GStrv column_names;
  IsoSourceOptions sources;

  /* What `format` and `syntax` come to. */
  bool json;
  IsoSyntax chosen_syntax;

  IsoIds columns; /* the metrics of --add and --column */
} Options;

static void
clear_options (Options *options)
{
  g_free (options->function);
  g_free (options->baseline);
  g_free (options->format);
  g_free (options->syntax);
  g_strfreev (options->column_names);
  iso_vector_free (&options->columns);
  iso_source_options_clear (&options->sources);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, clear_options)

static IsoInput *
parse (int argc, char **argv, Options *options, GError **error)
{
  const GOptionEntry entries[] = {
    { "function", 0, 0, G_OPTION_ARG_FILENAME, &options->function,
      N_ ("The function to show (default: the one with the hottest line of your own code)"),
      N_ ("NAME") },
    { "baseline", 0, 0, G_OPTION_ARG_FILENAME, &options->baseline,
      N_ ("Show each line’s cost in this earlier recording too"), N_ ("FILE") },
    { "column", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->column_names,
      N_ ("Give each line’s total in this metric too"), N_ ("NAME") },
    { "asm", 0, 0, G_OPTION_ARG_NONE, &options->assembly, N_ ("Show its instructions too") },
    { "syntax", 0, 0, G_OPTION_ARG_STRING, &options->syntax, N_ ("How to write x86 instructions"),
      "att|intel" },
    { "context", 0, 0, G_OPTION_ARG_INT, &options->context,
      N_ ("Lines to show around each one that has cost (default: 3)"), "N" },
    { "format", 0, 0, G_OPTION_ARG_STRING, &options->format, N_ ("How to write it"), "text|json" },
    ISO_SOURCE_OPTION_ENTRIES (&options->sources),
    G_OPTION_ENTRY_NULL,
  };

  return iso_input_parse (argc, argv, entries, 1, _ ("FILE"),
                          _ ("Show a function’s source with the cost of each line."), error);
}

static bool
check (Options *options, const IsoInput *input, GError **error)
{
  int format = iso_input_choose_format (options->format,
                                        (const char *const[]){ "text", "json", NULL }, error);
  int syntax = format < 0 ? -1
                          : iso_input_choose ("--syntax", options->syntax,
                                              (const char *const[]){ "att", "intel", NULL }, error);

  if (syntax < 0)
    return false;
  if (options->context < 0)
    return iso_fail (error, ISO_ERROR_USAGE, _ ("--context can’t be negative"));
  options->json = format == 1;
  options->chosen_syntax = syntax;
  return iso_source_options_finish (&options->sources, iso_input_load_options (input), error);
}

static int
compare_totals (gconstpointer a, gconstpointer b, gpointer data)
{
  const IsoAnalysis *analysis = data;

  return ISO_COMPARE (iso_figures_weight (&analysis->functions[*(const IsoFunctionId *) b]),
                      iso_figures_weight (&analysis->functions[*(const IsoFunctionId *) a]));
}

static const char *
home_of (const IsoProfile *profile, IsoFunctionId id)
{
  const IsoFunction *function = &profile->functions.data[id];

  return function->module != 0 ? iso_module_path (profile, function->module)
                               : iso_file_path (profile, function->file);
}

/* Of several functions that go by the name, the one that costs most. */
static IsoFunctionId
find_named (const IsoAnalysis *analysis, const char *name, GPtrArray *warnings, GError **error)
{
  const IsoProfile *profile = analysis->profile;
  g_auto (IsoIds) found = iso_find_functions (profile, name);

  if (found.len == 0) {
    iso_fail (error, ISO_ERROR_USAGE, _ ("no function is called “%s”"), name);
    return 0;
  }
  iso_vector_sort (&found, compare_totals, analysis);
  for (gsize i = 1; i < MIN (found.len, MAX_NAMESAKES + 1); i++)
    g_ptr_array_add (
        warnings,
        g_strdup_printf (_ ("the name also fits %s in %s, which costs no more and isn’t shown"),
                         iso_function_name (profile, found.data[i]),
                         home_of (profile, found.data[i])));
  return found.data[0];
}

static bool
choose_start (const IsoAnalysis *analysis, IsoSourceFinder *finder, const char *name,
              IsoHotLine *start, GPtrArray *warnings, GError **error)
{
  if (name != NULL) {
    start->function = find_named (analysis, name, warnings, error);
    return start->function != 0;
  }
  *start = iso_hottest_line (analysis, finder);
  return start->function != 0 ||
         iso_fail (error, ISO_ERROR_FAILED, _ ("no function has any cost in this selection"));
}

static void
warn_of_source (GPtrArray *warnings, const IsoSourceText *source, IsoFileId file)
{
  const char *cure =
      _ ("its costs are listed by line number; record again to see them on the text");

  if (source == NULL || source->found == ISO_FOUND_SAME)
    return;
  if (file == 0)
    cure = _ ("for a compiled program, build with -g or install its debug package");
  else if (source->found == ISO_FOUND_NOTHING)
    cure = _ ("say where it is with --source-map OLD=NEW");
  else if (source->found == ISO_FOUND_DOUBTFUL)
    cure = _ ("its costs are listed by line number; if the text is the same, add --trust-sources");
  g_ptr_array_add (warnings, g_strdup_printf ("%s; %s", source->problem, cure));
}

static void
warn_of_page (GPtrArray *warnings, const IsoSourcePage *page)
{
  warn_of_source (warnings, page->source, page->file);
  if (page->baseline_problem != NULL)
    g_ptr_array_add (warnings, g_strdup (page->baseline_problem));
}

static void
warn_of_assembly (GPtrArray *warnings, const IsoAssembly *assembly)
{
  if (assembly->found == ISO_FOUND_DOUBTFUL)
    g_ptr_array_add (warnings, g_strdup_printf ("%s; %s", assembly->problem,
                                                _ ("if it is the same, add --trust-sources")));
  else if (assembly->problem != NULL)
    g_ptr_array_add (warnings, g_strdup (assembly->problem));
}

/* A comparison keeps no addresses of its baseline, so they come from that profile itself. */
static IsoAssembly *
disassemble_earlier (const IsoAnalysis *both, IsoFunctionId function, const IsoAnalysis *earlier,
                     const Options *options, GPtrArray *warnings)
{
  IsoStringId other_name = both->profile->functions.data[function].earlier_name;
  g_auto (IsoIds) found = iso_find_functions (
      earlier->profile, other_name != 0 ? iso_profile_string (both->profile, other_name)
                                        : iso_function_name (both->profile, function));
  IsoSourceOptions untrusting = options->sources;

  if (found.len == 0)
    return NULL;
  iso_vector_sort (&found, compare_totals, earlier);
  untrusting.trusting = false;

  g_autoptr (IsoSourceFinder) finder = iso_source_finder_new (earlier->profile, &untrusting);
  IsoAssembly *assembly =
      iso_assembly_new (earlier, found.data[0], finder, options->chosen_syntax, NULL);

  if (assembly->found != ISO_FOUND_SAME && assembly->problem != NULL)
    g_ptr_array_add (warnings,
                     g_strdup_printf (_ ("in the baseline, %s; keep a copy of the earlier "
                                         "build in a folder, and name that with --debug-dir"),
                                      assembly->problem));
  return assembly;
}

/* `earlier` is of the baseline alone, or NULL. */
static bool
annotate (const IsoAnalysis *analysis, const IsoAnalysis *earlier, const Options *options,
          GError **error)
{
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (IsoSourceFinder) finder = iso_source_finder_new (analysis->profile, &options->sources);
  IsoAnnotated annotated = { analysis };

  if (!choose_start (analysis, finder, options->function, &annotated.start, warnings, error))
    return false;

  IsoFunctionId function = annotated.start.function;
  g_autoptr (IsoAnnotation) annotation = iso_annotation_new (analysis, function, finder);
  g_autoptr (GPtrArray) pages =
      g_ptr_array_new_with_free_func ((GDestroyNotify) iso_source_page_free);
  g_autoptr (GPtrArray) columns =
      g_ptr_array_new_with_free_func ((GDestroyNotify) iso_line_columns_free);
  g_autoptr (IsoAssembly) assembly = NULL, earlier_assembly = NULL;
  g_autoptr (GString) out = g_string_new (NULL);

  if (annotated.start.line == 0)
    annotated.start.line = iso_annotation_hottest_line (annotation, 0, &annotated.start.file);
  for (gsize i = 0; i < annotation->sheets.len; i++) {
    g_ptr_array_add (pages,
                     iso_source_page_new (annotation, &annotation->sheets.data[i], finder, NULL));
    iso_source_page_explain (pages->pdata[i], analysis, function, finder);
    g_ptr_array_add (columns, iso_line_columns_new (analysis, &options->columns, function,
                                                    pages->pdata[i], finder));
    warn_of_page (warnings, pages->pdata[i]);
  }
  if (options->assembly) {
    assembly = iso_assembly_new (analysis, function, finder, options->chosen_syntax, NULL);
    warn_of_assembly (warnings, assembly);
  }
  if (earlier != NULL)
    earlier_assembly = disassemble_earlier (analysis, function, earlier, options, warnings);
  for (guint i = 0; i < warnings->len; i++)
    iso_output_say ("%s", (const char *) warnings->pdata[i]);
  g_ptr_array_add (warnings, NULL);

  annotated.pages = (const IsoSourcePage *const *) pages->pdata;
  annotated.columns = (const IsoLineColumns *const *) columns->pdata;
  annotated.n_pages = pages->len;
  annotated.assembly = assembly;
  annotated.earlier_assembly = earlier_assembly;
  annotated.earlier_analysis = earlier;
  annotated.warnings = (const char *const *) warnings->pdata;
  if (options->json)
    iso_annotated_json (out, &annotated);
  else
    iso_annotated_text (out, &annotated, options->context);
  return iso_output_write (NULL, out->str, out->len, error);
}

static IsoProfile *
load (const IsoInput *input, Options *options, IsoProfile **baseline, GError **error)
{
  g_autoptr (IsoProfile) after = iso_input_load_with_columns (input, 0, &options->columns, error);

  if (after == NULL || options->baseline == NULL)
    return g_steal_pointer (&after);

  /* What the user vouches for is the newer run's text, and an edit is what lies between the two. */
  IsoSourceOptions untrusting = options->sources;

  untrusting.trusting = false;

  const IsoProfile *before = *baseline = iso_input_load_path (input, options->baseline, error);
  g_autoptr (IsoSourceCopies) copies =
      before != NULL ? iso_source_copies_new (before, &untrusting, NULL) : NULL;

  return before != NULL ? iso_profile_compare (before, after, copies, error) : NULL;
}

/* NULL if the options select something that only the newer recording has. */
static IsoAnalysis *
analyse_baseline (const IsoInput *input, const IsoProfile *baseline, const IsoAnalysis *both)
{
  g_autoptr (IsoSelection) selection = iso_input_select (input, baseline, NULL);
  IsoMetricId metric =
      iso_profile_find_metric (baseline, iso_metric_name (both->profile, both->selection->metric));

  if (selection == NULL || metric == ISO_NO_METRIC)
    return NULL;
  selection->metric = metric;
  return iso_analysis_new_side (baseline, selection, ISO_AFTER, NULL);
}

IsoExit
iso_command_annotate (int argc, char **argv, GError **error)
{
  g_auto (Options) options = { .context = 3 };
  g_autoptr (IsoInput) input = parse (argc, argv, &options, error);

  if (input == NULL || !check (&options, input, error))
    return ISO_EXIT_USAGE;

  g_autoptr (IsoProfile) baseline = NULL;
  g_autoptr (IsoProfile) profile = load (input, &options, &baseline, error);

  if (profile == NULL ||
      !iso_input_find_columns (profile, options.column_names, &options.columns, error))
    return ISO_EXIT_FAILED;

  g_autoptr (IsoSelection) selection = iso_input_select (input, profile, error);
  g_autoptr (IsoAnalysis) analysis =
      selection != NULL ? iso_analysis_new (profile, selection, NULL) : NULL;

  g_autoptr (IsoAnalysis) earlier =
      analysis != NULL && analysis->baseline != NULL && options.assembly
          ? analyse_baseline (input, baseline, analysis)
          : NULL;

  return analysis != NULL && annotate (analysis, earlier, &options, error) ? ISO_EXIT_DONE
                                                                           : ISO_EXIT_FAILED;
}
