#include "query/compare/cause.h"

#include "query/compare/edits.h"
#include "query/compare/significance.h"
#include "query/core/absence.h"
#include "query/core/call-graph.h"
#include "query/names/spelling.h"
#include "query/names/unnamed.h"
#include "query/source/hot-lines.h"

#include <math.h>

/* The part of the whole change that a function must account for, to be named as its cause. */
#define CAUSE_SHARE 0.25

/* A function has all but vanished if it shrank this many times more than the whole did. */
#define VANISHING_FACTOR 10

#define EDITED_WEIGHT 4

#define MOST 0.7
#define NEARLY_ALL 0.9

/* So much of the gap in a cause's total must be work that came or went. So many functions that fail
 * this are passed over. */
#define LEAST_UNMOVED 0.75
#define MAX_MOVES 8

/* A renamed function costs the same, but for this part. */
#define RENAME_SLACK 5

/* A suspect's cost changed by this many times the whole's factor. */
#define SUSPECT_FACTOR 1.25

/* A function that changed by less than this part of the whole hides no other's change. */
#define NEGLIGIBLE_SHARE 0.001

/* The two sides of a change. */
typedef struct {
  const IsoAnalysis *high;
  const IsoAnalysis *low;
  double cut_off;      /* the low side's cost under unknown callers, which any of them may have */
  const bool *renamed; /* for each function */
  const bool *allowed; /* likewise, whether it may be named; NULL if any may */
  double least;        /* that it must account for */
} Sides;

static bool
may_name (Sides sides, IsoFunctionId function)
{
  return *iso_function_name (sides.high->profile, function) != '[' && !sides.renamed[function] &&
         (sides.allowed == NULL || sides.allowed[function]);
}

typedef double (*GapFunc) (Sides sides, IsoFunctionId function);

static double
total_of (const IsoAnalysis *side, IsoFunctionId function)
{
  return iso_mean (side, iso_function_figures (side, function)->total);
}

static double
self_gap (Sides sides, IsoFunctionId function)
{
  return iso_mean (sides.high, sides.high->functions[function].self) -
         iso_mean (sides.low, sides.low->functions[function].self);
}

/* 0 unless the function has all but vanished on the low side. */
static double
vanished_total (Sides sides, IsoFunctionId function)
{
  bool known = !iso_value_is_range (iso_measure_function (sides.high, function, ISO_TOTAL)) &&
               !iso_value_is_range (iso_measure_function (sides.low, function, ISO_TOTAL)) &&
               sides.high->flat == sides.low->flat;
  double more = total_of (sides.high, function),
         at_most = total_of (sides.low, function) + sides.cut_off;
  bool vanished = at_most == 0 || at_most * total_of (sides.high, 0) * VANISHING_FACTOR <
                                      more * total_of (sides.low, 0);

  return known && vanished ? more - at_most : 0;
}

static int
compare_totals (gconstpointer a, gconstpointer b, gpointer side)
{
  const IsoFigures *figures = ((const IsoAnalysis *) side)->functions;

  return ISO_COMPARE (figures[*(const IsoFunctionId *) b].total,
                      figures[*(const IsoFunctionId *) a].total);
}

/* The functions that the opposite side lacks, by descending total. */
static IsoIds
list_unmatched (const IsoAnalysis *side, const IsoAnalysis *opposite)
{
  IsoIds ids = { 0 };

  for (IsoFunctionId id = 1; id < side->profile->functions.len; id++) {
    if (side->functions[id].total > 0 && !iso_figures_present (&opposite->functions[id]))
      iso_vector_push (&ids, id);
  }
  iso_vector_sort (&ids, compare_totals, side);
  return ids;
}

/* Those that went while one that costs about as much came. */
static bool *
find_renamed (Sides sides, bool whole_changed)
{
  g_auto (IsoIds) gone = list_unmatched (sides.high, sides.low);
  g_auto (IsoIds) come = list_unmatched (sides.low, sides.high);
  double change = whole_changed ? total_of (sides.high, 0) - total_of (sides.low, 0) : INFINITY;
  bool *renamed = g_new0 (bool, sides.high->profile->functions.len);

  for (gsize i = 0, j = 0; i < gone.len && j < come.len;) {
    double total = total_of (sides.high, gone.data[i]);
    double gap = total - total_of (sides.low, come.data[j]);
    bool alike = ABS (gap) <= MIN (total / RENAME_SLACK, change / 2);

    renamed[gone.data[i]] = alike;
    i += alike || gap >= 0;
    j += alike || gap <= 0;
  }
  return renamed;
}

/* 0 if no gap is a large enough part of the change. */
static IsoFunctionId
find_widest (Sides sides, GapFunc gap)
{
  const IsoProfile *profile = sides.high->profile;
  double widest = sides.least;
  IsoFunctionId found = 0;

  for (IsoFunctionId id = 1; id < profile->functions.len; id++) {
    if (may_name (sides, id) && gap (sides, id) > widest) {
      widest = gap (sides, id);
      found = id;
    }
  }
  return found;
}

/* When a whole thread's work comes or goes, so does `_start` or `clone`, which tells nothing. This
 * is the innermost of the user's functions that took nearly as much with it. Less will do inside
 * one that is far larger than the change, which may be old code under a new name. */
static IsoFunctionId
find_innermost (Sides sides, IsoFunctionId outermost)
{
  const IsoFigures *figures = sides.high->functions;
  double all = vanished_total (sides, outermost);
  double enough =
      all * (all > 2 * (total_of (sides.high, 0) - total_of (sides.low, 0)) ? MOST : NEARLY_ALL);
  IsoFunctionId found = outermost;
  bool own = false;

  for (IsoFunctionId id = 1; id < sides.high->profile->functions.len; id++) {
    if (!sides.high->ownership->own_function[id] || vanished_total (sides, id) < enough ||
        !may_name (sides, id))
      continue;
    if (!own || figures[id].total < figures[found].total ||
        (figures[id].total == figures[found].total && figures[id].self > figures[found].self))
      found = id;
    own = true;
  }
  return found;
}

static double
cut_off_cost (const IsoAnalysis *side)
{
  double cost = 0;

  for (IsoFunctionId id = 1; id < side->profile->functions.len; id++) {
    if (g_str_equal (iso_function_name (side->profile, id), ISO_TRUNCATED))
      cost += MAX (total_of (side, id), 0);
  }
  return cost;
}

static double
total_gap (Sides sides, IsoFunctionId function)
{
  return iso_value_middle (iso_measure_function (sides.high, function, ISO_TOTAL)) -
         iso_value_middle (iso_measure_function (sides.low, function, ISO_TOTAL));
}

/* With a new signature or new template arguments, cost only moves to a namesake. That may be one
 * that both sides have, as when Pool<104> and Pool<112> become Pool<112> and Pool<120>. */
static void
mark_moves_to_namesakes (Sides sides, bool *renamed)
{
  const IsoProfile *profile = sides.high->profile;
  g_autoptr (GHashTable) firsts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree IsoFunctionId *first = g_new0 (IsoFunctionId, profile->functions.len);
  g_autofree double *net = g_new0 (double, profile->functions.len);
  double least = total_of (sides.high, 0) * NEGLIGIBLE_SHARE;

  for (IsoFunctionId id = 1; id < profile->functions.len; id++) {
    double gap = total_of (sides.high, id) - total_of (sides.low, id);

    if (fabs (gap) <= least)
      continue;

    char *name = iso_name_respell (iso_function_name (profile, id), ISO_SPELLING_NO_TEMPLATES);

    first[id] = GPOINTER_TO_UINT (g_hash_table_lookup (firsts, name));
    first[id] = first[id] != 0 ? first[id] : id;
    g_hash_table_insert (firsts, name, GUINT_TO_POINTER (first[id]));
    net[first[id]] += gap;
  }
  for (IsoFunctionId id = 1; id < profile->functions.len; id++) {
    double gap = total_of (sides.high, id) - total_of (sides.low, id);

    renamed[id] |= first[id] != 0 && gap > 0 && net[first[id]] < gap / 2;
  }
}

/* For each function, whether the given one leads to it. */
static bool *
find_callees (const IsoAnalysis *side, IsoFunctionId function)
{
  g_autoptr (IsoCallGraph) graph = iso_call_graph_new (side);
  bool *reached = g_new0 (bool, graph->n_functions);
  g_auto (IsoIds) pending = { 0 };

  iso_vector_push (&pending, function);
  while (pending.len > 0) {
    IsoFunctionId caller = pending.data[--pending.len];

    for (guint32 i = graph->first_out[caller]; i < graph->first_out[caller + 1]; i++) {
      if (!reached[graph->edges[i].callee])
        iso_vector_push (&pending, graph->edges[i].callee);
      reached[graph->edges[i].callee] = true;
    }
  }
  return reached;
}

/* Through recursion, a function may lead to another that it seldom gets to. */
static bool
mostly_runs_under (const IsoAnalysis *side, IsoFunctionId function, IsoFunctionId caller)
{
  g_autoptr (IsoSelection) selection = iso_selection_copy (side->selection);

  iso_selection_set_transform (selection, (IsoTransform){ ISO_TRANSFORM_FOCUS, caller }, true);

  g_autoptr (IsoAnalysis) under =
      iso_analysis_new_side (side->profile, selection, side->runs.side, side);

  return total_of (under, function) >= total_of (side, function) / 2;
}

/* The edited function that accounts for most, or the innermost that accounts for much of that. One
 * that only a single side has isn't known to be edited, and wins if it accounts for more. */
static IsoFunctionId
find_edited (Sides sides, IsoFunctionId vanished)
{
  const IsoProfile *profile = sides.high->profile;
  g_autoptr (IsoEdits) edits = iso_edits_new (profile);
  g_auto (IsoIds) edited = { 0 };
  IsoFunctionId found = 0;
  double widest = 0;

  for (IsoFunctionId id = 1; id < profile->functions.len; id++) {
    if (may_name (sides, id) && total_gap (sides, id) > sides.least &&
        iso_edits_touch (edits, id)) {
      iso_vector_push (&edited, id);
      found = total_gap (sides, id) > widest ? id : found;
      widest = total_gap (sides, found);
    }
  }
  if (found == 0)
    return 0;

  g_autofree bool *inside = find_callees (sides.high, found);

  if (vanished != 0 && vanished_total (sides, vanished) > widest &&
      !(inside[vanished] && mostly_runs_under (sides.high, vanished, found)))
    return 0;
  for (gsize i = 0; i < edited.len; i++) {
    IsoFunctionId id = edited.data[i];

    if (inside[id] && total_gap (sides, id) >= widest / 2 &&
        total_of (sides.high, id) < total_of (sides.high, found))
      found = id;
  }
  return found;
}

/* The named function of a library whose calls by `caller` have most of that change; 0 if none has.
 */
static IsoFunctionId
find_library_call (const IsoAnalysis *recorded, IsoFunctionId caller, double change)
{
  const IsoAnalysis *high = change > 0 ? recorded : recorded->baseline,
                    *low = change > 0 ? recorded->baseline : recorded;
  g_autoptr (IsoCallGraph) more = iso_call_graph_new (high), less = iso_call_graph_new (low);

  for (guint32 i = more->first_out[caller]; i < more->first_out[caller + 1]; i++) {
    IsoFunctionId callee = more->edges[i].callee;
    const IsoEdge *other = iso_call_graph_find (less, caller, callee);
    double gap =
        iso_mean (high, more->edges[i].cost) - (other != NULL ? iso_mean (low, other->cost) : 0);

    if (high->ownership->function_kind[callee] == ISO_CODE_LIBRARY &&
        !iso_function_is_unnamed (high->profile, callee) && gap >= MOST * fabs (change))
      return callee;
  }
  return 0;
}

/* Whether what is left of its work is mostly in a function that the costlier side had inlined, so
 * that its self cost would overstate the change. */
static bool
was_outlined (Sides sides, IsoFunctionId function)
{
  const IsoFigures *high = &sides.high->functions[function], *low = &sides.low->functions[function];
  double calls = iso_mean (sides.low, low->total - low->self);

  return low->total == low->total_max && high->total == high->total_max &&
         low->total - low->self > low->self &&
         calls > 2 * iso_mean (sides.high, high->total - high->self) &&
         total_gap (sides, function) > self_gap (sides, function) / 2;
}

/* A slow instance is explained by all that it does more, and the function's self cost may be only
 * the largest of several parts. */
static bool
leads_more_work (Sides sides, IsoFunctionId function)
{
  return sides.high->profile->runs.data[0].instance &&
         total_gap (sides, function) > 2 * self_gap (sides, function);
}

static IsoCause
describe (const IsoAnalysis *both, const IsoAnalysis *recorded, IsoFunctionId function,
          IsoMeasure measure)
{
  IsoValue before = iso_measure_function (both->baseline, function, measure),
           after = iso_measure_function (both, function, measure);
  bool has_callees = false, calls_libraries = false;

  for (const IsoAnalysis *side = both, *whole = recorded; side != NULL;
       side = side->baseline, whole = whole->baseline) {
    has_callees |= side->functions[function].total_max > side->functions[function].self;
    calls_libraries |= side->functions[function].self != whole->functions[function].self;
  }

  IsoCause cause = { function,
                     before,
                     after,
                     .without_callees = measure == ISO_SELF && has_callees,
                     .with_libraries = measure == ISO_SELF && has_callees && calls_libraries,
                     .gone = iso_side_lacks_function (both, function),
                     .is_new = iso_side_lacks_function (both->baseline, function) };

  if (cause.with_libraries)
    cause.library_call = find_library_call (recorded, function,
                                            iso_value_middle (after) - iso_value_middle (before));
  return cause;
}

/* Whether much of the gap in its total is work that the other side does under other callers, as
 * after a move to a wrapper or to a thread. */
static bool
work_only_moved (const IsoAnalysis *both, Sides sides, IsoFunctionId function)
{
  g_autoptr (IsoSelection) selection = iso_selection_copy (both->selection);
  double sign = sides.high == both ? 1 : -1, real = 0;

  if (both->tree == NULL || both->baseline->tree == NULL)
    return false;
  iso_selection_set_transform (selection, (IsoTransform){ ISO_TRANSFORM_FOCUS, function }, true);

  g_autoptr (IsoAnalysis) under = iso_analysis_new (both->profile, selection, both);

  for (IsoFunctionId id = 1; id < both->profile->functions.len; id++)
    real += MAX (MIN (sign * iso_self_change (under, id), self_gap (sides, id)), 0);
  return real < LEAST_UNMOVED * total_gap (sides, function);
}

/* A call that came or went says more than the self cost of whatever lies deepest under it. 0 unless
 * there is such a function, or an edited one. */
static IsoFunctionId
find_by_total (const IsoAnalysis *both, Sides sides, IsoFunctionId changed)
{
  IsoFunctionId vanished = find_widest (sides, vanished_total),
                edited = find_edited (sides, vanished);

  if (edited != 0 && (sides.allowed == NULL || iso_total_is_significant (both, edited)))
    return edited;

  /* A caller that is new may only have been inlined before, which only stacks can show. */
  double weight =
      both->tree == NULL && changed != 0 && vanished_total (sides, changed) == 0 ? 2 : 1;

  if (vanished != 0 &&
      (changed == 0 || vanished_total (sides, vanished) >= weight * self_gap (sides, changed)))
    return find_innermost (sides, vanished);
  return 0;
}

/* `recorded` is `both` with all of its frames. */
static IsoCause
find_in (const IsoAnalysis *both, const IsoAnalysis *recorded, IsoOutcome direction,
         const bool *allowed, double least)
{
  double cut_off = cut_off_cost (direction == ISO_FASTER ? recorded : recorded->baseline);
  Sides sides =
      direction == ISO_FASTER ? (Sides){ both->baseline, both } : (Sides){ both, both->baseline };
  g_autofree bool *renamed = find_renamed (sides, least > 0);

  mark_moves_to_namesakes (sides, renamed);
  sides = (Sides){ sides.high, sides.low, cut_off, renamed, allowed, least };

  IsoFunctionId changed = find_widest (sides, self_gap);

  if (allowed != NULL && !iso_self_is_significant (both, changed))
    changed = 0;
  for (int i = 0; i < MAX_MOVES; i++) {
    IsoFunctionId found = find_by_total (both, sides, changed);

    if (found == 0)
      break;
    if (!work_only_moved (both, sides, found))
      return describe (both, recorded, found, ISO_TOTAL);
    renamed[found] = true;
  }
  return changed != 0 ? describe (both, recorded, changed,
                                  was_outlined (sides, changed) || leads_more_work (sides, changed)
                                      ? ISO_TOTAL
                                      : ISO_SELF)
                      : (IsoCause){ 0 };
}

/* There, a function's self cost includes the libraries that it calls. */
static IsoAnalysis *
in_own_code (const IsoAnalysis *both)
{
  g_autoptr (IsoSelection) selection = iso_selection_copy (both->selection);

  if (!iso_has_own_code (both) || !iso_has_own_code (both->baseline) || both->flat ||
      both->baseline->flat)
    return iso_analysis_ref (both);
  iso_selection_set_transform (selection, (IsoTransform){ ISO_TRANSFORM_OWN_CODE_ONLY }, true);
  return iso_analysis_new (both->profile, selection, both);
}

static double
size_of (const IsoCause *cause)
{
  return fabs (iso_value_middle (cause->after) - iso_value_middle (cause->before));
}

/* Code that is taken out into a function or a lambda of its own moves its cost and adds none. `low`
 * is the side that has it all in the caller. */
static void
rule_out_moves (Sides sides, bool *allowed)
{
  g_autoptr (IsoCallGraph) graph = iso_call_graph_new (sides.high);

  for (guint32 i = 0; i < graph->n_edges; i++) {
    IsoFunctionId caller = graph->edges[i].caller, callee = graph->edges[i].callee;
    double moved = total_of (sides.high, callee);

    if (caller == 0 || total_of (sides.low, callee) != 0 || -self_gap (sides, caller) < moved / 2)
      continue;
    allowed[callee] = false;
    allowed[caller] &= fabs (total_gap (sides, caller)) > moved * CAUSE_SHARE;
  }
}

static IsoCause
find_significant (const IsoAnalysis *both, const IsoAnalysis *recorded, IsoOutcome direction)
{
  g_autofree bool *significant =
      g_memdup2 (iso_significant_functions (both), both->profile->functions.len * sizeof (bool));
  g_autoptr (IsoEdits) edits = iso_edits_new (both->profile);
  IsoCause found = { 0 };
  double most = 0;

  rule_out_moves ((Sides){ both, both->baseline }, significant);
  rule_out_moves ((Sides){ both->baseline, both }, significant);

  for (IsoOutcome way = ISO_FASTER; way <= ISO_SLOWER; way++) {
    IsoCause cause = direction == way || direction == ISO_NO_CHANGE
                         ? find_in (both, recorded, way, significant, 0)
                         : (IsoCause){ 0 };

    /* Where two cancel out, the one that nobody touched is likelier to be the machine's doing. */
    double weight =
        size_of (&cause) *
        (cause.function != 0 && iso_edits_touch (edits, cause.function) ? EDITED_WEIGHT : 1);

    if (weight > most) {
      found = cause;
      most = weight;
    }
  }
  return found;
}

/* A large function hides what one of its calls gained or lost. */
static IsoCause
find_significant_call (const IsoAnalysis *both, IsoOutcome direction)
{
  const bool *significant = iso_significant_functions (both), *own = both->ownership->own_function;
  IsoFunctionId found = 0;
  double widest = 0;

  for (IsoOutcome way = ISO_FASTER; way <= ISO_SLOWER; way++) {
    if (direction != way && direction != ISO_NO_CHANGE)
      continue;

    Sides sides =
        way == ISO_FASTER ? (Sides){ both->baseline, both } : (Sides){ both, both->baseline };
    g_autoptr (IsoCallGraph) graph = iso_call_graph_new (sides.high);

    for (const IsoEdge *edge = graph->edges; edge < graph->edges + graph->n_edges; edge++) {
      /* A call that one side lacks may have been inlined there, or have taken another's place. */
      if (own[edge->caller] && !own[edge->callee] && significant[edge->callee] &&
          total_of (sides.low, edge->callee) > 0 && total_gap (sides, edge->callee) > widest) {
        widest = total_gap (sides, edge->callee);
        found = edge->callee;
      }
    }
  }
  return found != 0 ? describe (both, both, found, ISO_TOTAL) : (IsoCause){ 0 };
}

IsoCause
iso_find_cause (const IsoAnalysis *both, IsoOutcome direction, bool established)
{
  g_autoptr (IsoAnalysis) own = in_own_code (both);

  if (established)
    return find_in (own, both, direction, NULL,
                    fabs (total_of (both, 0) - total_of (both->baseline, 0)) * CAUSE_SHARE);

  IsoCause cause = find_significant (own, both, direction);

  return cause.function != 0 ? cause : find_significant_call (both, direction);
}

IsoCause
iso_find_suspect (const IsoAnalysis *both)
{
  double before = total_of (both->baseline, 0), after = total_of (both, 0);
  IsoCause cause = iso_find_cause (both, after > before ? ISO_SLOWER : ISO_FASTER, true);
  double from = iso_value_middle (cause.before), to = iso_value_middle (cause.after);
  bool stands_out = after > before ? to * before > SUSPECT_FACTOR * from * after
                                   : from * after > SUSPECT_FACTOR * to * before;

  return stands_out && size_of (&cause) >= MOST * fabs (after - before) ? cause : (IsoCause){ 0 };
}
