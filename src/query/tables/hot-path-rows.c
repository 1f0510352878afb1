#include "query/names/names.h"
#include "query/names/purposes.h"
#include "query/names/runtimes.h"
#include "query/names/unnamed.h"
#include "query/tables/columns.h"
#include "query/tables/own-calls.h"
#include "query/tables/path-rows.h"
#include "query/tables/row-kinds.h"

#include <glib/gi18n.h>

#define MAX_DEPTH 1000
#define MAX_PATHS_SEARCHED 5000

/* A row's id is its place among the steps. */
typedef struct {
  IsoPathId path;
  char *note; /* on the frames that it stands for besides its own; may be NULL */
} Step;

typedef struct {
  IsoRows rows;
  IsoPathTree *tree;
  ISO_VECTOR (Step) steps;
  gsize first_step; /* that is shown */
} HotPathRows;

static bool
is_own (const HotPathRows *self, IsoPathId path)
{
  return self->tree->analysis->ownership->own_function[self->tree->paths.data[path].function];
}

static bool
is_unnamed (const HotPathRows *self, IsoPathId path)
{
  return iso_function_is_unnamed (self->tree->analysis->profile,
                                  self->tree->paths.data[path].function);
}

static bool
in_one_module (const HotPathRows *self, IsoPathId a, IsoPathId b)
{
  const IsoFunction *functions = self->tree->analysis->profile->functions.data;
  const IsoPath *paths = self->tree->paths.data;

  return functions[paths[a].function].module == functions[paths[b].function].module;
}

static void
add_step (HotPathRows *self, IsoPathId path, guint n_folded, bool of_library)
{
  const char *format =
      of_library ? ngettext ("and %u more library frame", "and %u more library frames", n_folded)
                 : ngettext ("and %u unnamed frame", "and %u unnamed frames", n_folded);

  iso_vector_push (&self->steps,
                   (Step){ path, n_folded > 0 ? g_strdup_printf (format, n_folded) : NULL });
}

/* What the user can change is their own code and what it calls. So the path starts at their first
 * function, and a stretch of library frames is one step. Without such code, unnamed frames are
 * folded. */
static void
choose_steps (HotPathRows *self, const IsoIds *path)
{
  gsize first_own = 1;

  while (first_own < path->len && !is_own (self, path->data[first_own]))
    first_own++;

  bool folds = first_own < path->len && iso_has_named_own_code (self->tree->analysis);

  for (gsize depth = folds ? first_own : 1; depth < path->len;) {
    gsize end = depth + 1;

    while (folds && !is_own (self, path->data[depth]) && end < path->len &&
           !is_own (self, path->data[end]))
      end++;
    while (!folds && !is_unnamed (self, path->data[depth]) && end < path->len &&
           is_unnamed (self, path->data[end]) &&
           in_one_module (self, path->data[depth], path->data[end]))
      end++;
    add_step (self, path->data[depth], end - depth - 1, folds);
    depth = end;
  }
}

/* The own function that has half of a library call's cost, by whichever paths; 0 if none has. */
static IsoFunctionId
find_callback (HotPathRows *self, IsoPathId call)
{
  g_autofree double *weights = g_new0 (double, self->tree->analysis->profile->functions.len);
  g_auto (IsoIds) open = { 0 };

  iso_vector_push (&open, call);
  for (gsize i = 0; i < MIN (open.len, MAX_PATHS_SEARCHED); i++) {
    iso_path_tree_expand (self->tree, open.data[i]);

    const IsoPath *paths = self->tree->paths.data, *path = &paths[open.data[i]];

    for (IsoPathId id = path->first_child; id < path->first_child + path->n_children; id++) {
      if (!is_own (self, id))
        iso_vector_push (&open, id);
      else if ((weights[paths[id].function] += paths[id].weight) > paths[call].weight / 2)
        return paths[id].function;
    }
  }
  return 0;
}

/* A sort reaches its comparison by many paths, none of which is hot. */
static void
name_callback (HotPathRows *self)
{
  Step *last = self->steps.len > 1 ? &iso_vector_last (&self->steps) : NULL;
  IsoFunctionId callback =
      last != NULL && is_own (self, last[-1].path) && !is_own (self, last->path)
          ? find_callback (self, last->path)
          : 0;

  if (callback == 0)
    return;

  g_autofree char *name = iso_name_shorten (
      iso_function_name (self->tree->analysis->profile, callback), ISO_NAME_NO_TEMPLATES);

  g_free (last->note);
  last->note = g_strdup_printf (_ ("mostly in your %s"), name);
}

/* The steps before the first that is neither unnamed nor the system's; 0 if there is none. */
static gsize
count_start_up_steps (const HotPathRows *self)
{
  g_autofree guint32 *kinds = iso_runtime_kinds_new (self->tree->analysis->profile);

  for (gsize i = 0; i < self->steps.len; i++) {
    IsoPathId path = self->steps.data[i].path;

    if (!is_unnamed (self, path) &&
        (is_own (self, path) ||
         !(kinds[self->tree->paths.data[path].function] & ISO_RUNTIME_SYSTEM)))
      return i;
  }
  return 0;
}

/* Of a long path, the end matters most. */
static void
skip_early_steps (HotPathRows *self)
{
  self->first_step = self->steps.len - MIN (self->steps.len, self->rows.query.limit);
  if (!iso_has_named_own_code (self->tree->analysis))
    self->first_step = MAX (self->first_step, count_start_up_steps (self));
  if (self->first_step == 0)
    return;

  Step *step = &self->steps.data[self->first_step];
  guint n_above = self->tree->paths.data[step->path].depth - 1;
  g_autofree char *folded = step->note;
  g_autofree char *above =
      g_strdup_printf (ngettext ("under %u more frame", "under %u more frames", n_above), n_above);

  step->note = g_strjoin (", ", above, folded, NULL);
}

static void
init (IsoRows *rows)
{
  HotPathRows *self = (HotPathRows *) rows;

  self->tree = iso_path_tree_new (rows->query.analysis, ISO_TO_CALLEES, 0);

  g_auto (IsoIds) path = iso_list_hot_path (self->tree, MAX_DEPTH);

  choose_steps (self, &path);
  if (rows->query.analysis->baseline == NULL)
    name_callback (self);
  skip_early_steps (self);
  iso_columns_add_name (rows, N_ ("Function"));

  iso_columns_add_cost (rows, ISO_TOTAL);
  iso_columns_add_module (rows);
}

static void
clear (IsoRows *rows)
{
  HotPathRows *self = (HotPathRows *) rows;

  for (gsize i = 0; i < self->steps.len; i++)
    g_free (self->steps.data[i].note);
  iso_vector_free (&self->steps);
  iso_path_tree_free (self->tree);
}

static void
list_children (IsoRows *rows, IsoRowId parent, IsoIds *children)
{
  const HotPathRows *self = (const HotPathRows *) rows;

  for (IsoRowId id = self->first_step; id < self->steps.len; id++)
    iso_vector_push (children, id);
}

static void
describe (const IsoRows *rows, IsoRow *row)
{
  const HotPathRows *self = (const HotPathRows *) rows;
  const Step *step = &self->steps.data[row->id];

  iso_describe_path (self->tree, step->path, row);
  if (step->note != NULL) {
    row->name = iso_name_of_call (self->tree->analysis->profile, row->function);
    row->tag = step->note;
  }
}

const IsoRowsKind iso_hot_path_rows = { sizeof (HotPathRows), init, clear, list_children,
                                        describe };
