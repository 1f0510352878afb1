#include "query/source/hot-lines.h"

#include "query/core/weigh.h"
#include "query/names/names.h"
#include "query/source/inlined-lines.h"
#include "query/source/line-causes.h"
#include "query/source/wrappers.h"

#include <glib/gi18n.h>

static bool
is_own (const IsoAnalysis *analysis, IsoFrameId frame)
{
  return analysis->ownership->own_function[analysis->profile->frames.data[frame].function];
}

/* `passed` has the functions whose callers count instead, and may be NULL. */
static IsoFrameId *
find_own_frames (const IsoAnalysis *analysis, const bool *passed)
{
  const IsoStackTable *stacks = &analysis->profile->stacks;
  g_autofree bool *own = g_new (bool, analysis->profile->frames.len);
  g_autofree bool *members = iso_find_one_line_members (analysis);
  IsoFrameId *own_frame = iso_new_large (IsoFrameId, stacks->frame.len);

  for (IsoFrameId frame = 0; frame < analysis->profile->frames.len; frame++)
    own[frame] = is_own (analysis, frame) &&
                 (passed == NULL || !passed[analysis->profile->frames.data[frame].function]);
  for (IsoStackId stack = 1; stack < stacks->frame.len; stack++) {
    IsoFrameId frame = stacks->frame.data[stack], above = own_frame[stacks->parent.data[stack]];
    bool passes = above != 0 && members[analysis->profile->frames.data[frame].function];

    own_frame[stack] = own[frame] && !passes && analysis->tree->stack_shown[stack] ? frame : above;
  }
  return own_frame;
}

static gpointer
find_innermost_own_frames (gconstpointer analysis)
{
  return find_own_frames (analysis, NULL);
}

/* Each stack's cost goes to its innermost own frame, but a heap's to the one that wanted the
 * memory. */
static void
charge_stacks (const IsoAnalysis *analysis, IsoNodeCost *charges)
{
  static const IsoDerivation own_frames = { find_innermost_own_frames, g_free };

  g_autofree bool *wrappers = iso_find_allocator_wrappers (analysis);
  g_autofree IsoFrameId *askers = wrappers != NULL ? find_own_frames (analysis, wrappers) : NULL;

  iso_weigh (analysis,
             askers != NULL ? askers : iso_call_tree_derive (analysis->tree, &own_frames, analysis),
             charges);
}

bool
iso_has_own_code (const IsoAnalysis *analysis)
{
  for (IsoFunctionId id = 1; id < analysis->profile->functions.len; id++) {
    if (analysis->ownership->own_function[id] && iso_figures_present (&analysis->functions[id]))
      return true;
  }
  return false;
}

/* Returns whether the charges are estimates. */
static bool
charge_arcs (const IsoAnalysis *analysis, IsoNodeCost *charges)
{
  g_autoptr (IsoSelection) selection = iso_selection_copy (analysis->selection);

  iso_selection_set_transform (selection, (IsoTransform){ ISO_TRANSFORM_OWN_CODE_ONLY }, true);

  g_autoptr (IsoAnalysis) own = iso_analysis_new (analysis->profile, selection, analysis);

  for (gsize i = 0; i < own->arc_costs.self.len; i++) {
    const IsoSelfRow *row = &own->arc_costs.self.data[i];

    if (is_own (analysis, row->frame))
      charges[row->frame].self += row->cost;
  }
  return own->estimated || own->lines_estimated;
}

static int
compare_positions (gconstpointer a, gconstpointer b, gpointer unused)
{
  const IsoHotLine *x = a;
  const IsoHotLine *y = b;

  if (x->file != y->file)
    return ISO_COMPARE (x->file, y->file);
  return x->line != y->line ? ISO_COMPARE (x->line, y->line)
                            : ISO_COMPARE (x->function, y->function);
}

static int
compare_costs (gconstpointer a, gconstpointer b, gpointer unused)
{
  return ISO_COMPARE (((const IsoHotLine *) b)->cost, ((const IsoHotLine *) a)->cost);
}

static void
list_frames (IsoHotLines *hot, const IsoAnalysis *analysis, const IsoNodeCost *charges,
             IsoSourceFinder *finder)
{
  const bool *library_file = analysis->ownership->library_file;
  g_autoptr (IsoInlinedLines) inlined = iso_inlined_lines_new (analysis, finder);

  for (gsize i = 1; i < analysis->profile->frames.len; i++) {
    IsoFrame frame = analysis->profile->frames.data[i];
    IsoHotLine line = { frame.function, .cost = charges[i].self,
                        .samples = charges[i].self_samples };

    if (line.cost == 0)
      continue;
    if (inlined != NULL)
      iso_inlined_lines_lift (inlined, &frame);
    if (frame.file != 0 && frame.line != 0 && !library_file[frame.file]) {
      line.file = frame.file;
      line.line = frame.line;
    }
    iso_vector_push (&hot->lines, line);
  }
}

/* Adds up neighbours in the list that have the same line, and either the same function or, with
 * `across_functions`, any. */
static void
merge_lines (IsoHotLines *hot, bool across_functions)
{
  gsize n = 0;
  IsoCost heaviest = 0;

  for (gsize i = 0; i < hot->lines.len; i++) {
    IsoHotLine line = hot->lines.data[i];
    IsoHotLine *last = n > 0 ? &hot->lines.data[n - 1] : NULL;

    if (last == NULL || last->file != line.file || last->line != line.line ||
        (last->function != line.function && !(across_functions && line.line != 0))) {
      hot->lines.data[n++] = line;
      heaviest = line.cost;
      continue;
    }
    last->cost += line.cost;
    last->samples += line.samples;
    if (line.cost > heaviest) {
      last->function = line.function;
      heaviest = line.cost;
    }
  }
  hot->lines.len = n;
}

static char *
text_of (const IsoHotLine *line, IsoSourceFinder *finder, GCancellable *cancellable)
{
  g_autoptr (IsoSourceText) source =
      iso_source_finder_find (finder, line->function, line->file, cancellable);
  const char *text = iso_source_text_line (source, line->line);

  return text != NULL ? g_strstrip (g_strdup (text)) : NULL;
}

static IsoHotLines *
rank_lines (const IsoAnalysis *analysis, IsoSourceFinder *finder)
{
  IsoHotLines *hot = g_new0 (IsoHotLines, 1);
  g_autofree IsoNodeCost *charges = g_new0 (IsoNodeCost, analysis->profile->frames.len);

  hot->estimated = analysis->estimated;
  if (analysis->tree != NULL)
    charge_stacks (analysis, charges);
  else if (iso_has_own_code (analysis))
    hot->estimated = charge_arcs (analysis, charges);

  list_frames (hot, analysis, charges, finder);
  iso_vector_sort (&hot->lines, compare_positions, NULL);
  merge_lines (hot, false);
  merge_lines (hot, true);
  iso_vector_sort (&hot->lines, compare_costs, NULL);
  return hot;
}

IsoHotLines *
iso_hot_lines_new (const IsoAnalysis *analysis, gsize limit, IsoSourceFinder *finder,
                   GCancellable *cancellable)
{
  IsoHotLines *hot = rank_lines (analysis, finder);

  g_autoptr (IsoLineCauses) causes =
      hot->lines.len > 0 ? iso_line_causes_new (analysis, 0, finder) : NULL;

  g_autofree bool *wrappers = iso_find_allocator_wrappers (analysis);

  hot->lines.len = MIN (hot->lines.len, limit);

  for (gsize i = 0; i < hot->lines.len; i++) {
    IsoHotLine *line = &hot->lines.data[i];

    if (analysis->overall.samples == ISO_UNKNOWN)
      line->samples = ISO_UNKNOWN;
    if (line->line != 0)
      line->text = text_of (line, finder, cancellable);
    IsoFunctionId wrapper =
        iso_wrapper_called_at (analysis->profile, wrappers, line->file, line->line);
    g_autofree char *name =
        iso_name_shorten (iso_function_name (analysis->profile, wrapper), ISO_NAME_NO_TEMPLATES);

    line->cause =
        wrapper != 0
            ? g_strdup_printf (_ ("allocates through %s"), name)
            : iso_line_cause (causes, (IsoOwnPlace){ line->function, line->file, line->line }, 0);
  }
  return hot;
}

void
iso_hot_lines_free (IsoHotLines *hot)
{
  for (gsize i = 0; i < hot->lines.len; i++) {
    g_free (hot->lines.data[i].text);
    g_free (hot->lines.data[i].cause);
  }
  iso_vector_free (&hot->lines);
  g_free (hot);
}

IsoValue
iso_measure_hot_line (const IsoAnalysis *analysis, const IsoHotLines *hot, const IsoHotLine *line)
{
  IsoFigures figures = { .total = line->cost,
                         .total_max = line->cost,
                         .samples = line->samples,
                         .estimated = hot->estimated };

  return iso_measure (analysis, &figures, ISO_TOTAL);
}

/* Cost without a line is a whole function's, so it is weighed against all the lines together. */
static IsoHotLine
choose_start (const IsoHotLines *hot)
{
  const IsoHotLine *first = NULL;
  IsoCost on_lines = 0;

  for (const IsoHotLine *line = hot->lines.data; line < hot->lines.data + hot->lines.len; line++) {
    if (line->line == 0)
      continue;
    if (first == NULL)
      first = line;
    on_lines += line->cost;
  }
  return first != NULL && on_lines >= hot->lines.data[0].cost ? *first : hot->lines.data[0];
}

IsoHotLine
iso_hottest_line (const IsoAnalysis *analysis, IsoSourceFinder *finder)
{
  g_autoptr (IsoHotLines) hot = rank_lines (analysis, finder);

  if (hot->lines.len > 0)
    return choose_start (hot);

  g_auto (IsoIds) ranked = iso_analysis_rank (analysis, false);

  return (IsoHotLine){ ranked.len > 0 ? ranked.data[0] : 0 };
}
